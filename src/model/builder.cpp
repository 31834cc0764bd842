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

std::uint32_t intern_name(Pool<std::string>& names, const std::string& name) {
  return is_ascii(name) ? names.intern(name) : names.intern(normal_form(name));
}

}  // namespace

/// One run of build(): orders the states, and groups the outcomes into rows.
class ModelBuilder::Assembly {
 public:
  Assembly(ModelBuilder& source, const BuildOptions& options)
      : source_(source), options_(options), position_(source.state_names_.size(), unplaced) {}

  Model run() {
    order_states();
    const std::vector<bool> terminal = terminal_flags();
    std::ranges::stable_sort(source_.outcomes_, {}, [this](const StoredOutcome& outcome) {
      return std::pair(position_[outcome.state], outcome.action);
    });

    WrittenModel written{.state_names = ordered_names(),
                         .earlier_adjustments = source_.earlier_adjustments_};
    written.outcomes.reserve(source_.outcomes_.size());
    Outcomes rest = source_.outcomes_;
    for (const NameId state : order_) {
      group_by_action(take_while_equal(rest, &StoredOutcome::state, state));
      require_actions(state, terminal[state]);
      for (const Outcomes row : actions_) add_row(written, row);
      written.first_choice.push_back(static_cast<std::uint32_t>(written.choices.size()));
    }
    written.action_names = source_.action_names_.values();
    written.probabilities = source_.probabilities_.values();
    for (Rational& reward : std::move(source_.rewards_).release()) {
      written.rewards.push_back({std::move(reward)});
    }
    const auto refuse_row = [this](State state, std::uint32_t choice, const std::string& cause) {
      refuse(rows_[choice].front(), cause + remark_on_split(state, rows_[choice]));
    };
    return exact_model(std::move(written), options_.discount, options_.objective, options_.repair,
                       {.refuse = refuse_row});
  }

 private:
  using Outcomes = std::span<const StoredOutcome>;
  static constexpr State unplaced = end_of_episode;

  /// Splits off the leading outcomes whose field has this value.
  static Outcomes take_while_equal(Outcomes& rest, NameId StoredOutcome::* field, NameId value) {
    std::size_t count = 0;
    while (count < rest.size() && rest[count].*field == value) ++count;
    return std::exchange(rest, rest.subspan(count)).first(count);
  }

  [[noreturn]] void refuse(Place place, const std::string& cause) const {
    if (place == 0) throw InputError(cause);
    const auto& describe = options_.describe_place;
    throw InputError((describe ? describe(place) : fmt::format("line {}", place)) + ": " + cause);
  }

  [[noreturn]] void refuse(const StoredOutcome& outcome, std::string_view cause) const {
    refuse(outcome.place, fmt::format("state {}, action {}: {}", quoted_state(outcome.state),
                                      quote(source_.action_names_[outcome.action]), cause));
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
    for (const StoredOutcome& outcome : source_.outcomes_) {
      for (const NameId state : {outcome.state, outcome.next}) {
        if (state != end_of_episode && position_[state] == unplaced) {
          refuse(outcome, quoted_state(state) + " is not among the listed states");
        }
      }
    }
  }

  void order_by_appearance() {
    for (const StoredOutcome& outcome : source_.outcomes_) place_next(outcome.state);
    for (const StoredOutcome& outcome : source_.outcomes_) {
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
    for (const auto [state, place] : source_.terminal_) {
      if (position_[state] == unplaced) {
        refuse(place, "the terminal state " + quoted_state(state) + " is not a state of the model");
      }
      terminal[state] = true;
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

  [[nodiscard]] const Rational& probability_of(const StoredOutcome& outcome) const {
    return source_.probabilities_[outcome.probability].value;
  }

  /// Sets actions_ to one state's rows, in order of first appearance.
  void group_by_action(Outcomes outcomes) {
    const auto is_zero = [this](const StoredOutcome& x) { return probability_of(x).is_zero(); };
    actions_.clear();
    while (!outcomes.empty()) {
      const Outcomes row = take_while_equal(outcomes, &StoredOutcome::action, outcomes[0].action);
      if (!options_.drop_zero_rows || !std::ranges::all_of(row, is_zero)) actions_.push_back(row);
    }
    std::ranges::sort(actions_, {}, [](Outcomes row) { return row.front().arrival; });
  }

  void require_actions(NameId state, bool terminal) const {
    if (terminal == actions_.empty()) return;
    if (terminal) refuse(actions_.front().front(), "a terminal state can have no action");
    refuse(source_.first_mention_[state],
           "state " + quoted_state(state) + " has no action and is not marked terminal");
  }

  void add_row(WrittenModel& written, Outcomes row) {
    for (const StoredOutcome& outcome : row) {
      const State next = outcome.next == end_of_episode ? end_of_episode : position_[outcome.next];
      written.outcomes.push_back({next, outcome.probability, outcome.reward});
    }
    const auto excess = source_.unrepaired_excess_.find({row[0].state, row[0].action});
    if (excess != source_.unrepaired_excess_.end()) {
      written.unrepaired_excess.emplace(written.choices.size(), excess->second);
    }
    written.choices.push_back({.action = row[0].action,
                               .reward = row[0].choice_reward,
                               .end = static_cast<std::uint32_t>(written.outcomes.size())});
    rows_.push_back(row);
  }

  /// A name spelt in two ways splits a row into two that sum to 1 only together.
  [[nodiscard]] std::string remark_on_split(State state, Outcomes row) const {
    const auto sum_of = [this](Outcomes outcomes) {
      Rational sum;
      for (const StoredOutcome& outcome : outcomes) sum += probability_of(outcome);
      return sum;
    };
    const Rational missing = 1 - sum_of(row);
    for (const Outcomes other : rows_) {
      if (other.front().state != order_[state] || other.data() == row.data() || missing == 1 ||
          abs(sum_of(other) - missing) > power(10, -5)) {
        continue;
      }
      return fmt::format("; action {} has the rest, so perhaps one name is spelt in two ways",
                         quote(source_.action_names_[other.front().action]));
    }
    return "";
  }

  ModelBuilder& source_;
  const BuildOptions& options_;
  std::vector<NameId> order_;      // The states' names, in the model's order.
  std::vector<State> position_;    // Its inverse.
  std::vector<Outcomes> actions_;  // The rows of the latest state.
  std::vector<Outcomes> rows_;     // By written choice, for messages.
};

ModelBuilder::NameId ModelBuilder::mention(const std::string& name, Place place) {
  const NameId state = intern_name(state_names_, name);
  if (state == first_mention_.size()) first_mention_.push_back(place);
  return state;
}

void ModelBuilder::declare_state(const std::string& name, Place place) {
  declared_.push_back({mention(name, place), place});
}

void ModelBuilder::mark_terminal(const std::string& name, Place place) {
  terminal_.push_back({mention(name, place), place});
}

void ModelBuilder::add(const Outcome& outcome) {
  if (outcomes_.size() == max_model_size) {
    throw LimitError(fmt::format("a model holds at most {} transitions", max_model_size));
  }
  // The number 0 stands first, so that most outcomes look up one reward only.
  if (outcomes_.empty()) rewards_.intern(0);
  const auto reward_id = [this](const Rational& x) { return x.is_zero() ? 0 : rewards_.intern(x); };
  outcomes_.push_back(
      {.state = mention(outcome.state, outcome.place),
       .action = intern_name(action_names_, outcome.action),
       .next = outcome.next ? mention(*outcome.next, outcome.place) : end_of_episode,
       .probability = probabilities_.intern(outcome.probability),
       .reward = reward_id(outcome.reward),
       .choice_reward = reward_id(outcome.choice_reward),
       .arrival = static_cast<std::uint32_t>(outcomes_.size()),
       .place = outcome.place});
}

void ModelBuilder::add_unrepaired_excess(const Rational& excess) {
  if (excess != 0) unrepaired_excess_[{outcomes_.back().state, outcomes_.back().action}] += excess;
}

Model ModelBuilder::build(const BuildOptions& options) && {
  return Assembly(*this, options).run();
}

}  // namespace exactmdp
