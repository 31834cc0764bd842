/// \file
/// Builds a model from named outcomes in any order, as files give them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "exactmdp/model/detail/number_list.hpp"
#include "exactmdp/model/model.hpp"
#include "exactmdp/model/repair.hpp"
#include "exactmdp/model/row_builder.hpp"
#include "exactmdp/number/parse.hpp"
#include "exactmdp/support/detail/pool.hpp"

namespace exactmdp {

/// Where something stands in its source, such as a line number. 0 means unknown.
using Place = std::uint64_t;

/// One thing that can happen after an action.
struct Outcome {
  std::string state;
  std::string action;
  std::optional<std::string> next;  ///< No successor: the episode ends.
  WrittenNumber probability;
  Rational reward;  ///< Paid on this outcome, so its probability weighs it.
  Place place = 0;
  /// Paid for the action whatever happens. All outcomes of one action state the same.
  Rational choice_reward;
};

/// A ModelBuilder's number for the name of a state or of an action.
using NameId = std::uint32_t;

/// A ModelBuilder's number for the reward 0.
inline constexpr NumberId no_reward = 0;

/// An Outcome whose names and numbers come from a ModelBuilder's `intern` methods.
struct InternedOutcome {
  NameId state = 0;
  NameId action = 0;
  NameId next = end_of_episode;
  NumberId probability = 0;
  NumberId reward = no_reward;
  NumberId choice_reward = no_reward;
  Place place = 0;
};

/// What a model needs beyond its outcomes.
struct BuildOptions {
  Rational discount;
  Objective objective = Objective::max;
  RowRepair repair = RowRepair::decimal;
  bool drop_zero_rows = false;  ///< Takes a row of zeros for an action that is not available.
  /// Words a place for an error message. By default it is "line N".
  std::function<std::string(Place)> describe_place;
};

/// Collects states and outcomes in any order. Repeated outcomes add up, rounded rows are repaired
/// by repair_row(), and a state's actions stand in order of first appearance.
///
/// Declared states stand in the order of their declaration. With none declared, names that are all
/// integers stand in numeric order; others by first appearance as a state, then as a successor.
class ModelBuilder {
 public:
  ModelBuilder() { numbers_.add("0"); }

  /// Declares the next state. Once any is declared, all must be.
  void declare_state(const std::string& name, Place place = 0);
  /// Marks a state as worth 0. It must have no outcomes.
  void mark_terminal(const std::string& name, Place place = 0);
  void add(const Outcome& outcome);

  /// add() for large models, in which a reader looks a repeated name or number up only once.
  void add_interned(const InternedOutcome& outcome);
  /// The number for a state's name. Messages cite the place of its first mention.
  NameId intern_state(std::string_view name, Place place);
  /// The same for the state that is named by this number's digits.
  NameId intern_numbered_state(std::uint64_t number, Place place);
  /// The number for an action's name.
  NameId intern_action(std::string_view name);
  /// The number for the text of a probability or a reward, which is kept as cheap as a float.
  /// Every 0 is no_reward, but other equal numbers may get different ones.
  /// Throws InputError where parse_written_number() does.
  NumberId add_number(std::string_view text);
  /// The number for a probability.
  NumberId intern_probability(const WrittenNumber& x);
  /// The number for a reward. Equal rewards have the same one.
  NumberId intern_reward(const Rational& x) {
    return x.is_zero() ? no_reward : intern_probability({x});
  }
  /// The number for the sum of two interned rewards.
  NumberId intern_sum(NumberId reward, NumberId other);
  /// The value of any of these numbers.
  [[nodiscard]] Rational probability(NumberId id) const { return numbers_.written(id).value; }

  /// For a reader that has itself repaired rows, such as a POMDP's observations, to find rewards.
  RowAdjustments& earlier_adjustments() { return earlier_adjustments_; }
  /// Says how much more the latest outcome's action would pay without those repairs.
  void add_unrepaired_excess(const Rational& excess);

  /// Throws InputError with the place, the state, the action and the cause if the model is invalid.
  [[nodiscard]] Model build(const BuildOptions& options) &&;

 private:
  struct Mention {
    NameId name;
    Place place;
  };
  // Outcomes of one state and action that came one after the other.
  struct Run {
    NameId state;
    NameId action;
    NumberId choice_reward;
    std::uint32_t first;  // Its outcomes are those from here up to `end`.
    std::uint32_t end;
    Place place;  // Of the first.
  };
  struct RunOutcome {
    NameId next;
    NumberId probability;
    NumberId reward;
  };
  struct RecentText {
    std::uint32_t mark;  // Some bits of its hash.
    NumberId number;
  };
  struct WrittenHash {
    std::size_t operator()(const WrittenNumber& x) const { return std::hash<Rational>{}(x.value); }
  };
  class Assembly;

  NameId mention(std::string_view name, Place place);

  Pool<std::string> state_names_;
  std::vector<Place> first_mention_;  // By state name.
  std::vector<NameId> by_number_;     // Spares most numbered states the hashing of their names.
  Pool<std::string> action_names_;
  NumberList numbers_;
  std::vector<RecentText> recent_texts_;  // By hash. Most files repeat a few numbers.
  Pool<WrittenNumber, WrittenHash> interned_;
  std::vector<NumberId> interned_ids_;
  std::vector<Mention> declared_;
  std::vector<std::pair<std::string, Place>> terminal_;
  LongVector<Run> runs_;
  LongVector<RunOutcome> outcomes_;  // As they came.
  RowAdjustments earlier_adjustments_;
  std::map<std::pair<NameId, NameId>, Rational> unrepaired_excess_;  // By state and action.
};

}  // namespace exactmdp
