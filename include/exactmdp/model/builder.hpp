/// \file
/// Builds a model from named outcomes in any order, as files give them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "exactmdp/model/detail/pool.hpp"
#include "exactmdp/model/model.hpp"
#include "exactmdp/model/repair.hpp"
#include "exactmdp/model/row_builder.hpp"
#include "exactmdp/number/parse.hpp"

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
  /// Declares the next state. Once any is declared, all must be.
  void declare_state(const std::string& name, Place place = 0);
  /// Marks a state as worth 0. It must have no outcomes.
  void mark_terminal(const std::string& name, Place place = 0);
  void add(const Outcome& outcome);

  /// For a reader that has itself repaired rows, such as a POMDP's observations, to find rewards.
  RowAdjustments& earlier_adjustments() { return earlier_adjustments_; }
  /// Says how much more the latest outcome's action would pay without those repairs.
  void add_unrepaired_excess(const Rational& excess);

  /// Throws InputError with the place, the state, the action and the cause if the model is invalid.
  [[nodiscard]] Model build(const BuildOptions& options) &&;

 private:
  using NameId = std::uint32_t;
  struct Mention {
    NameId name;
    Place place;
  };
  struct StoredOutcome {
    NameId state;
    NameId action;
    NameId next;
    NumberId probability;
    NumberId reward;
    NumberId choice_reward;
    std::uint32_t arrival;  // How many outcomes came before it.
    Place place;
  };
  struct WrittenHash {
    std::size_t operator()(const WrittenNumber& x) const { return RationalHash{}(x.value); }
  };
  class Assembly;

  NameId mention(const std::string& name, Place place);

  Pool<std::string> state_names_;
  std::vector<Place> first_mention_;  // By state name.
  Pool<std::string> action_names_;
  Pool<WrittenNumber, WrittenHash> probabilities_;
  Pool<Rational, RationalHash> rewards_;
  std::vector<Mention> declared_;
  std::vector<Mention> terminal_;
  std::vector<StoredOutcome> outcomes_;
  RowAdjustments earlier_adjustments_;
  std::map<std::pair<NameId, NameId>, Rational> unrepaired_excess_;  // By state and action.
};

}  // namespace exactmdp
