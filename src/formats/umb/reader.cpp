#include <algorithm>

#include "formats/archive/archive.hpp"
#include "formats/other_tools.hpp"
#include "formats/positional_rows.hpp"
#include "formats/text_lines.hpp"
#include "formats/umb/contents.hpp"

namespace exactmdp::umb {
namespace {

/// The most bytes that are held before the index has said what to expect.
constexpr std::uint64_t max_bytes_before_index = std::uint64_t{256} << 20;

bool may_be_read(std::string_view name) {
  return name == "state-to-choices.bin" || name == "choice-to-branches.bin" ||
         name == "state-is-initial.bin" || name.starts_with("branch-to-") ||
         name.starts_with("actions/choices/") || name.starts_with("annotations/aps/") ||
         name.starts_with("annotations/rewards/");
}

/// A generous bound on the bytes of all the arrays that an index declares.
Integer most_bytes(const Index& index) {
  Integer bits_per_item = Integer(index.probability_type.bits) + 3 * index.labels.size() + 512;
  for (const Annotation& reward : index.rewards) bits_per_item += 3 * Integer(reward.type.bits);
  const auto items = std::max({index.states, index.choices, index.branches, index.choice_actions});
  return items * bits_per_item / 8 + max_line_length;
}

/// Keeps the arrays that may be read, and returns the index.
Index unpack(std::istream& in, Arrays& arrays) {
  std::optional<Index> index;
  std::uint64_t held = 0;
  std::vector<char> buffer(1 << 16);
  for_each_member(in, [&](const std::string& name, std::istream& contents) {
    if (name == "index.json" ? index.has_value() : arrays.contains(name))
      refuse("{} is in the archive twice", quote(name));
    if (name == "index.json")
      index = with_context([&] { return name; }, [&] { return read_index(contents); });
    if (!may_be_read(name)) return;
    for (std::string& bytes = arrays[name]; contents;) {
      const std::string_view block = read_some(contents, buffer);
      bytes += block;
      held += block.size();
      if (index && held > most_bytes(*index))
        refuse("the arrays are far longer than the index implies, at {}", quote(name));
      if (!index && held > max_bytes_before_index)
        refuse<LimitError>("more than the limit of {} bytes come before index.json",
                           max_bytes_before_index);
    }
  });
  if (!index) refuse("this is not UMB, which is a tar archive with an index.json");
  return *std::move(index);
}

/// An array may be left out only where the index leaves no doubt about its values.
void require_declared_arrays(const Arrays& arrays, const Index& index) {
  const auto require = [&](const std::string& name) {
    if (!arrays.contains(name)) refuse("{} is missing", printable(name));
  };
  // With the targets present, real bytes bear out every count: a missing array of offsets
  // makes its count equal to the next.
  if (index.branches > 0) require("branch-to-target.bin");
  if (index.branches > index.choices) require("branch-to-probability.bin");
  if (index.choice_actions > 1) require("actions/choices/values.bin");
  for (const auto* group : {&index.labels, &index.rewards}) {
    for (const Annotation& annotation : *group) {
      for (const char* entity : {"states", "choices", "branches"}) {
        if (annotation.applies_to.contains(entity)) require(annotation.array_for(entity));
      }
    }
  }
}

/// The names of the choices' actions, by number. Empty if the file has none.
std::vector<std::string_view> action_names(const Arrays& arrays, const Index& index) {
  const std::string mapping = "actions/choices/string-mapping.bin";
  const std::string strings = "actions/choices/strings.bin";
  if (arrays.contains(strings) != arrays.contains(mapping))
    refuse("the actions' names need both strings.bin and string-mapping.bin");
  if (!arrays.contains(strings)) return {};
  const std::string_view joined = arrays.at(strings);
  const auto starts = arrays.offsets(mapping, index.choice_actions, joined.size());
  std::vector<std::string_view> names;
  for (std::uint64_t i = 0; i < index.choice_actions; ++i) {
    names.push_back(joined.substr(starts[i], starts[i + 1] - starts[i]));
    if (!is_utf8(names.back())) refuse("the name of action {} is not UTF-8 text", i);
  }
  return names;
}

Labels labels_of(const Arrays& arrays, const Index& index) {
  Labels labels;
  for (const Annotation& label : index.labels) {
    if (!label.applies_to.contains("states")) continue;
    if (labels.contains(label.name)) refuse("several labels are named {}", quote(label.name));
    labels[label.name] = arrays.states(label.array_for("states"), index.states);
  }
  const std::vector<State> initial = arrays.states("state-is-initial.bin", index.states);
  require_claimed("#initial-states", index.initial_states, initial.size());
  if (!initial.empty()) labels["init"] = initial;
  return labels;
}

/// r(s, c) = the state's + the choice's + the sum over branches of probability * the branch's.
struct Rewards {
  Numbers of_states;
  Numbers of_choices;
  Numbers of_branches;
};

Rewards rewards_of(Annotation reward, const Arrays& arrays, const Index& index,
                   ModelBuilder& builder) {
  if (reward.is_distribution)
    refuse("the reward {} is a distribution of values, which is not read", quote(reward.name));
  const auto take = [&](const std::string& entity, std::uint64_t count) -> Numbers {
    if (reward.applies_to.erase(entity) == 0) return [](std::uint64_t) { return no_reward; };
    return arrays.numbers(reward.array_for(entity), count, reward.type, builder);
  };
  Rewards rewards{take("states", index.states), take("choices", index.choices),
                  take("branches", index.branches)};
  if (reward.applies_to.empty()) return rewards;
  refuse("the reward {} applies to {}, which is not read", quote(reward.name),
         quote(*reward.applies_to.begin()));
}

ModelSource read_archive(std::istream& in, const ReadOptions& options) {
  Arrays arrays;
  const Index index = unpack(in, arrays);
  require_declared_arrays(arrays, index);
  PositionalRows rows(options);
  ModelBuilder& builder = rows.source.builder;
  const Numbers probability =
      arrays.numbers("branch-to-probability.bin", index.branches, index.probability_type, builder);
  const auto targets = arrays.integers<Word>("branch-to-target.bin", index.branches);
  const auto first_branch = arrays.offsets("choice-to-branches.bin", index.choices, index.branches);
  const auto first_choice = arrays.offsets("state-to-choices.bin", index.states, index.choices);
  const auto actions = arrays.integers<HalfWord>("actions/choices/values.bin", index.choices);
  const std::vector<std::string_view> names = action_names(arrays, index);
  if (index.states == 0) refuse("the model has no states");
  rows.source.labels = labels_of(arrays, index);
  for (const Annotation& reward : index.rewards) rows.source.reward_names.push_back(reward.name);
  const auto chosen = choose_reward(rows.source.reward_names, options);
  const Rewards rewards =
      rewards_of(chosen ? index.rewards[*chosen] : Annotation(), arrays, index, builder);

  const auto read_choice = [&](std::uint64_t choice, NumberId state_reward) {
    if (index.is_chain && rows.choices() > 0) refuse("a DTMC has one choice in each state");
    const NumberId reward = builder.intern_sum(state_reward, rewards.of_choices(choice));
    const std::uint32_t action = actions.empty() ? 0 : actions[choice].value();
    if (!names.empty()) require_index(action, "an action", names.size());
    rows.start_choice(names.empty() ? "" : names[action], reward);
    for (auto branch = first_branch[choice]; branch < first_branch[choice + 1]; ++branch) {
      require_index(targets[branch], "a successor", index.states);
      rows.add({targets[branch], probability(branch), rewards.of_branches(branch)});
    }
  };
  for (std::uint64_t state = 0; state < index.states; ++state) {
    const NumberId reward = rewards.of_states(state);
    for (auto choice = first_choice[state]; choice < first_choice[state + 1]; ++choice)
      with_context([&] { return fmt::format("state {}", state); },
                   [&] { read_choice(choice, reward); });
    rows.repair_deadlock(reward, 0);
    rows.end_state(0);
  }
  return rows.finish();
}

}  // namespace
}  // namespace exactmdp::umb

exactmdp::ModelFile exactmdp::read_umb_model(std::istream& in, const ReadOptions& options) {
  const DefaultFloatEnvironment environment;
  return finish_model(umb::read_archive(in, options), options);
}
