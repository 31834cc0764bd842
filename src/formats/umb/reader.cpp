#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/formats/detail/model_source.hpp"
#include "exactmdp/formats/detail/umb.hpp"
#include "exactmdp/support/detail/float_environment.hpp"
#include "exactmdp/support/detail/wording.hpp"
#include "formats/archive/archive.hpp"
#include "formats/deadlocks.hpp"
#include "formats/positional_rows.hpp"
#include "formats/reading.hpp"
#include "formats/text_lines.hpp"
#include "formats/umb/arrays.hpp"
#include "formats/umb/index.hpp"

namespace exactmdp::umb {
namespace {

/// The most bytes that are held before the index has said what to expect.
constexpr std::uint64_t max_bytes_before_index = std::uint64_t{256} << 20;

struct Archive {
  std::optional<Index> index;
  Members members;  // Those that may be read.
};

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

Archive unpack(std::istream& in) {
  Archive archive;
  std::uint64_t held = 0;
  std::vector<char> buffer(1 << 16);
  for_each_member(in, [&](const std::string& name, std::istream& contents) {
    if (name == "index.json" ? archive.index.has_value() : archive.members.contains(name))
      refuse("{} is in the archive twice", quote(name));
    if (name == "index.json")
      archive.index = with_context([&] { return name; }, [&] { return read_index(contents); });
    if (!may_be_read(name)) return;
    for (std::string& bytes = archive.members[name]; contents;) {
      const std::string_view block = read_some(contents, buffer);
      bytes += block;
      held += block.size();
      if (archive.index && held > most_bytes(*archive.index))
        refuse("the arrays are far longer than the index implies, at {}", quote(name));
      if (!archive.index && held > max_bytes_before_index)
        refuse<LimitError>("more than the limit of {} bytes come before index.json",
                           max_bytes_before_index);
    }
  });
  if (!archive.index) refuse("this is not UMB, which is a tar archive with an index.json");
  return archive;
}

/// An array may be left out only where the index leaves no doubt about its values.
void require_declared_members(const Members& members, const Index& index) {
  const auto require = [&](const std::string& name) {
    if (!members.contains(name)) refuse("{} is missing", printable(name));
  };
  // With the targets present, real bytes bear out every count: a missing array of offsets
  // makes its count equal to the next.
  if (index.branches > 0) require("branch-to-target.bin");
  if (index.branches > index.choices) require("branch-to-probability.bin");
  if (index.choice_actions > 1) require("actions/choices/values.bin");
  for (const auto* group : {&index.labels, &index.rewards}) {
    for (const Annotation& annotation : *group) {
      for (const char* entity : {"states", "choices", "branches"}) {
        if (annotation.applies_to.contains(entity))
          require(fmt::format("{}/{}/values.bin", annotation.folder, entity));
      }
    }
  }
}

/// The names of the choices' actions, by number. Empty if the file has none.
std::vector<std::string_view> action_names(const Members& members, const Index& index) {
  const std::string mapping = "actions/choices/string-mapping.bin";
  const auto strings = members.find("actions/choices/strings.bin");
  if ((strings != members.end()) != members.contains(mapping))
    refuse("the actions' names need both strings.bin and string-mapping.bin");
  if (strings == members.end()) return {};
  const std::string_view joined = strings->second;
  const Offsets starts(members, mapping, index.choice_actions, joined.size());
  std::vector<std::string_view> names;
  for (std::uint64_t i = 0; i < index.choice_actions; ++i) {
    names.push_back(joined.substr(starts[i], starts[i + 1] - starts[i]));
    if (!is_utf8(names.back())) refuse("the name of action {} is not UTF-8 text", i);
  }
  return names;
}

Labels labels_of(const Members& members, const Index& index) {
  Labels labels;
  for (const Annotation& label : index.labels) {
    if (!label.applies_to.contains("states")) continue;
    if (labels.contains(label.name)) refuse("several labels are named {}", quote(label.name));
    labels[label.name] = states_in(members, label.folder + "/states/values.bin", index.states);
  }
  const std::vector<State> initial = states_in(members, "state-is-initial.bin", index.states);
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

Rewards rewards_of(const Members& members, const Index& index, const Annotation& reward) {
  if (reward.is_distribution)
    refuse("the reward {} is a distribution of values, which is not read", quote(reward.name));
  std::set<std::string> unread = reward.applies_to;
  const auto values = [&](const std::string& entity, std::uint64_t count) {
    if (unread.erase(entity) == 0) return Numbers();
    return Numbers(members, fmt::format("{}/{}/values.bin", reward.folder, entity), count,
                   reward.type, "0");
  };
  Rewards rewards{.of_states = values("states", index.states),
                  .of_choices = values("choices", index.choices),
                  .of_branches = values("branches", index.branches)};
  if (unread.empty()) return rewards;
  refuse("the reward {} applies to {}, which is not read", quote(reward.name),
         quote(*unread.begin()));
}

class Reader {
 public:
  Reader(Archive archive, const ReadOptions& options)
      : members_(std::move(archive.members)),
        index_(*std::move(archive.index)),
        probabilities_(members_, "branch-to-probability.bin", index_.branches,
                       index_.probability_type, "1"),
        targets_(members_, "branch-to-target.bin", index_.branches, 8),
        first_branch_(members_, "choice-to-branches.bin", index_.choices, index_.branches),
        first_choice_(members_, "state-to-choices.bin", index_.states, index_.choices),
        actions_(members_, "actions/choices/values.bin", index_.choices, 4),
        action_names_(action_names(members_, index_)),
        rows_(source_.builder),
        deadlocks_(options) {
    require_declared_members(members_, index_);
    if (index_.states == 0) refuse("the model has no states");
    source_.labels = labels_of(members_, index_);
    source_.reward_names.clear();
    for (const Annotation& reward : index_.rewards) source_.reward_names.push_back(reward.name);
    if (const auto chosen = choose_reward(source_.reward_names, options))
      rewards_ = rewards_of(members_, index_, index_.rewards[*chosen]);
  }

  ModelSource read() && {
    for (std::uint64_t state = 0; state < index_.states; ++state) {
      const NumberId reward = rewards_.of_states.add_to(source_.builder, state);
      with_context([state] { return fmt::format("state {}", state); },
                   [&] {
                     for (auto choice = first_choice_[state]; choice < first_choice_[state + 1];
                          ++choice)
                       read_choice(choice, reward);
                   });
      deadlocks_.repair(rows_, reward, 0);
      rows_.end_state(0);
    }
    deadlocks_.report(source_);
    return std::move(source_);
  }

 private:
  void read_choice(std::uint64_t choice, NumberId state_reward) {
    if (index_.is_chain && rows_.choices() > 0) refuse("a DTMC has one choice in each state");
    const NumberId reward = rewards_.of_choices.add_to(source_.builder, choice);
    rows_.start_choice(name_of(choice), source_.builder.intern_sum(state_reward, reward));
    for (auto branch = first_branch_[choice]; branch < first_branch_[choice + 1]; ++branch) {
      const std::uint64_t next = targets_[branch];
      require_index(next, "a successor", index_.states);
      rows_.add(next, probabilities_.add_to(source_.builder, branch), 0,
                rewards_.of_branches.add_to(source_.builder, branch));
    }
  }

  [[nodiscard]] std::string_view name_of(std::uint64_t choice) const {
    if (action_names_.empty()) return {};
    require_index(actions_[choice], "an action", action_names_.size());
    return action_names_[actions_[choice]];
  }

  Members members_;
  Index index_;
  Numbers probabilities_;
  Integers targets_;
  Offsets first_branch_;
  Offsets first_choice_;
  Integers actions_;
  std::vector<std::string_view> action_names_;
  Rewards rewards_;
  ModelSource source_;
  PositionalRows rows_;
  Deadlocks deadlocks_;
};

}  // namespace
}  // namespace exactmdp::umb

namespace exactmdp {

ModelFile read_umb_model(std::istream& in, const ReadOptions& options) {
  const DefaultFloatEnvironment environment;
  // The archive is freed before the building.
  ModelSource source = umb::Reader(umb::unpack(in), options).read();
  return finish_model(std::move(source), options);
}

}  // namespace exactmdp
