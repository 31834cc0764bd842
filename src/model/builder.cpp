#include "exactmdp/model/builder.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/model/detail/normal_form.hpp"
#include "exactmdp/model/detail/written.hpp"

namespace exactmdp {
namespace {

NameId intern_name(Pool<std::string>& names, std::string_view name) {
  return is_ascii(name) ? names.intern(name) : names.intern(normal_form(name));
}

/// The number whose digits a name is, if it has at most nine and no leading zero.
std::optional<std::uint32_t> number_in_name(std::string_view name) {
  if (name.empty() || name.size() > 9 || (name.size() > 1 && name[0] == '0')) return std::nullopt;
  std::uint32_t number = 0;
  for (const char digit : name) {
    if (digit < '0' || digit > '9') return std::nullopt;
    number = 10 * number + (digit - '0');
  }
  return number;
}

}  // namespace

/// One run of build(): orders the states, and groups the outcomes into rows.
class ModelBuilder::Assembly {
 public:
  Assembly(ModelBuilder& source, const BuildOptions& options)
      : source_(source), options_(options), position_(source.state_names_.size(), unplaced) {}

  Model run() {
    order_states();
    WrittenModel written = written_rows(terminal_flags());
    source_.outcomes_ = std::vector<WrittenOutcome>();
    written.state_names = ordered_names();
    written.earlier_adjustments = source_.earlier_adjustments_;
    written.action_names = source_.action_names_.values();
    written.probabilities = std::move(source_.probabilities_).release();
    for (Rational& reward : std::move(source_.rewards_).release()) {
      written.rewards.push_back({std::move(reward)});
    }
    const auto refuse_row = [this](State, std::uint32_t choice, const std::string& cause) {
      refuse(*first_runs_[choice], cause);
    };
    return exact_model(std::move(written), options_.discount, options_.objective, options_.repair,
                       {.refuse = refuse_row, .suspects_spelling = true});
  }

 private:
  using Runs = std::span<Run>;
  static constexpr State unplaced = end_of_episode;

  /// Splits off the leading runs whose field has this value.
  static Runs take_while_equal(Runs& rest, NameId Run::* field, NameId value) {
    std::size_t count = 0;
    while (count < rest.size() && rest[count].*field == value) ++count;
    return std::exchange(rest, rest.subspan(count)).first(count);
  }

  /// Sorts runs by a key, and those of equal key in the order in which they came.
  static void sort_by(Runs runs, const auto& key) {
    const auto then_by_arrival = [&](const Run& run) { return std::pair(key(run), run.first); };
    if (!std::ranges::is_sorted(runs, {}, key)) std::ranges::sort(runs, {}, then_by_arrival);
  }

  [[nodiscard]] std::span<const WrittenOutcome> outcomes_of(const Run& run) const {
    return std::span(source_.outcomes_).subspan(run.first, run.end - run.first);
  }

  [[noreturn]] void refuse(Place place, const std::string& cause) const {
    if (place == 0) throw InputError(cause);
    const auto& describe = options_.describe_place;
    throw InputError((describe ? describe(place) : fmt::format("line {}", place)) + ": " + cause);
  }

  [[noreturn]] void refuse(const Run& run, std::string_view cause) const {
    refuse(run.place, fmt::format("state {}, action {}: {}", quoted_state(run.state),
                                  quote(source_.action_names_[run.action]), cause));
  }

  [[nodiscard]] std::string quoted_state(NameId state) const {
    return quote(source_.state_names_[state]);
  }

  /// Gives a state the next position, and says whether it had none before.
  bool place_next(NameId state) {
    if (position_[state] != unplaced) return false;
    position_[state] = static_cast<State>(order_.size());
    order_.push_back(state);
    return true;
  }

  void order_states() {
    if (source_.declared_.empty()) {
      order_by_appearance();
      order_by_number_if_integers();
      return;
    }
    for (const auto [state, place] : source_.declared_) {
      if (!place_next(state)) refuse(place, "state " + quoted_state(state) + " is listed twice");
    }
    if (order_.size() == position_.size()) return;
    for (const Run& run : source_.runs_) {
      require_listed(run.state, run);
      for (const WrittenOutcome& outcome : outcomes_of(run)) require_listed(outcome.next, run);
    }
  }

  void require_listed(NameId state, Run run) const {
    if (state == end_of_episode || position_[state] != unplaced) return;
    run.place = source_.first_mention_[state];
    refuse(run, quoted_state(state) + " is not among the listed states");
  }

  void order_by_appearance() {
    for (const Run& run : source_.runs_) place_next(run.state);
    if (order_.size() == position_.size()) return;
    for (const WrittenOutcome& outcome : source_.outcomes_) {
      if (outcome.next != end_of_episode) place_next(outcome.next);
    }
  }

  void order_by_number_if_integers() {
    std::vector<std::int64_t> number(position_.size());
    for (const NameId state : order_) {
      const std::string& name = source_.state_names_[state];
      const char* const last = name.data() + name.size();
      const auto [end, status] = std::from_chars(name.data(), last, number[state]);
      if (status != std::errc{} || end != last) return;
    }
    std::ranges::stable_sort(order_, {}, [&](NameId state) { return number[state]; });
    for (State state = 0; state < order_.size(); ++state) position_[order_[state]] = state;
  }

  [[nodiscard]] std::vector<bool> terminal_flags() const {
    std::vector<bool> terminal(position_.size());
    for (const auto& [name, place] : source_.terminal_) {
      const std::optional<NameId> state = source_.state_names_.find(name);
      if (!state || position_[*state] == unplaced) {
        refuse(place, "the terminal state " + quote(name) + " is not a state of the model");
      }
      terminal[*state] = true;
    }
    return terminal;
  }

  /// No names, if they are the states' positions.
  [[nodiscard]] std::vector<std::string> ordered_names() const {
    std::vector<std::string> names;
    bool named_by_position = true;
    for (const NameId state : order_) {
      const std::string& name = source_.state_names_[state];
      named_by_position = named_by_position && name == std::to_string(names.size());
      names.push_back(name);
    }
    if (named_by_position) names.clear();
    return names;
  }

  WrittenModel written_rows(const std::vector<bool>& terminal) {
    WrittenModel written;
    written.outcomes.reserve(source_.outcomes_.size());
    Runs rest = source_.runs_;
    sort_by(rest, [this](const Run& run) { return position_[run.state]; });
    for (const NameId state : order_) {
      group_by_action(take_while_equal(rest, &Run::state, state));
      require_actions(state, terminal[state]);
      for (const Runs row : actions_) add_row(written, row);
      written.first_choice.push_back(static_cast<std::uint32_t>(written.choices.size()));
    }
    return written;
  }

  /// Sets actions_ to one state's rows, in order of first appearance.
  void group_by_action(Runs runs) {
    const auto is_zero = [this](const Run& run) {
      return std::ranges::all_of(outcomes_of(run), [this](const WrittenOutcome& outcome) {
        return source_.probability(outcome.probability).is_zero();
      });
    };
    sort_by(runs, [](const Run& run) { return run.action; });
    actions_.clear();
    while (!runs.empty()) {
      const Runs row = take_while_equal(runs, &Run::action, runs[0].action);
      if (!options_.drop_zero_rows || !std::ranges::all_of(row, is_zero)) actions_.push_back(row);
    }
    std::ranges::sort(actions_, {}, [](Runs row) { return row.front().first; });
  }

  void require_actions(NameId state, bool terminal) const {
    if (terminal == actions_.empty()) return;
    if (terminal) refuse(actions_.front().front(), "a terminal state can have no action");
    refuse(source_.first_mention_[state],
           "state " + quoted_state(state) + " has no action and is not marked terminal");
  }

  void add_row(WrittenModel& written, Runs row) {
    for (const Run& run : row) {
      for (WrittenOutcome outcome : outcomes_of(run)) {
        if (outcome.next != end_of_episode) outcome.next = position_[outcome.next];
        written.outcomes.push_back(outcome);
      }
    }
    const auto excess = source_.unrepaired_excess_.find({row[0].state, row[0].action});
    if (excess != source_.unrepaired_excess_.end()) {
      written.unrepaired_excess.emplace(written.choices.size(), excess->second);
    }
    written.choices.push_back({.action = row[0].action,
                               .reward = row[0].choice_reward,
                               .end = static_cast<std::uint32_t>(written.outcomes.size())});
    first_runs_.push_back(row.data());
  }

  ModelBuilder& source_;
  const BuildOptions& options_;
  std::vector<NameId> order_;           // The states' names, in the model's order.
  std::vector<State> position_;         // Its inverse.
  std::vector<Runs> actions_;           // The rows of the latest state.
  std::vector<const Run*> first_runs_;  // By written choice, for messages.
};

NameId ModelBuilder::mention(std::string_view name, Place place) {
  const NameId state = intern_name(state_names_, name);
  if (state == first_mention_.size()) first_mention_.push_back(place);
  return state;
}

NameId ModelBuilder::intern_state(std::string_view name, Place place) {
  const std::optional<std::uint32_t> number = number_in_name(name);
  return number ? intern_numbered_state(*number, place) : mention(name, place);
}

NameId ModelBuilder::intern_numbered_state(std::uint64_t number, Place place) {
  constexpr NameId unknown = end_of_episode;
  if (number >= by_number_.size()) {
    // The table stays in proportion to the states, however large their numbers are.
    if (number / 16 > state_names_.size()) return mention(std::to_string(number), place);
    by_number_.resize(number + 1, unknown);
  }
  if (by_number_[number] == unknown) by_number_[number] = mention(std::to_string(number), place);
  return by_number_[number];
}

NameId ModelBuilder::intern_action(std::string_view name) {
  if (!runs_.empty() && action_names_[runs_.back().action] == name) return runs_.back().action;
  return intern_name(action_names_, name);
}

NumberId ModelBuilder::intern_sum(NumberId reward, NumberId other) {
  if (reward == no_reward) return other;
  return other == no_reward ? reward : intern_reward(rewards_[reward] + rewards_[other]);
}

void ModelBuilder::declare_state(const std::string& name, Place place) {
  declared_.push_back({intern_state(name, place), place});
}

void ModelBuilder::mark_terminal(const std::string& name, Place place) {
  terminal_.emplace_back(normal_form(name), place);
}

void ModelBuilder::add(const Outcome& outcome) {
  add_interned({.state = intern_state(outcome.state, outcome.place),
                .action = intern_action(outcome.action),
                .next = outcome.next ? intern_state(*outcome.next, outcome.place) : end_of_episode,
                .probability = probabilities_.intern(outcome.probability),
                .reward = intern_reward(outcome.reward),
                .choice_reward = intern_reward(outcome.choice_reward),
                .place = outcome.place});
}

void ModelBuilder::add_interned(const InternedOutcome& outcome) {
  if (outcomes_.size() == max_model_size) {
    throw LimitError(fmt::format("a model holds at most {} transitions", max_model_size));
  }
  if (runs_.empty() || runs_.back().state != outcome.state ||
      runs_.back().action != outcome.action) {
    const auto first = static_cast<std::uint32_t>(outcomes_.size());
    runs_.push_back(
        {outcome.state, outcome.action, outcome.choice_reward, first, first, outcome.place});
  }
  outcomes_.push_back({outcome.next, outcome.probability, outcome.reward});
  ++runs_.back().end;
}

void ModelBuilder::add_unrepaired_excess(const Rational& excess) {
  if (excess != 0) unrepaired_excess_[{runs_.back().state, runs_.back().action}] += excess;
}

Model ModelBuilder::build(const BuildOptions& options) && {
  return Assembly(*this, options).run();
}

}  // namespace exactmdp
