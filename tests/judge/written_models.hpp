/// \file
/// Small models that keep their numbers as they were written.
#pragma once

#include <string>
#include <vector>

#include "exactmdp/model/builder.hpp"

namespace exactmdp::test {

/// A number that starts with `f` came as a float32.
struct WrittenOutcome {
  State state;
  int action;
  State next;
  std::string probability;
  std::string reward = "0";
  std::string choice_reward = "0";
};

inline WrittenNumber written_number(const std::string& text) {
  return text.starts_with('f') ? shortest_decimal(std::stof(text.substr(1)))
                               : parse_written_number(text);
}

inline ModelBuilder builder_of(const std::vector<WrittenOutcome>& outcomes) {
  ModelBuilder builder;
  const auto number = [&](const std::string& text) {
    return text == "0" ? no_reward : builder.intern_probability(written_number(text));
  };
  for (const auto& [state, action, next, probability, reward, choice_reward] : outcomes) {
    builder.add_interned({builder.intern_numbered_state(state, 0),
                          builder.intern_action(std::to_string(action)),
                          next == end_of_episode ? next : builder.intern_numbered_state(next, 0),
                          number(probability), number(reward), number(choice_reward)});
  }
  return builder;
}

inline Model written_model(const std::vector<WrittenOutcome>& outcomes,
                           const BuildOptions& options) {
  return builder_of(outcomes).build(options);
}

}  // namespace exactmdp::test
