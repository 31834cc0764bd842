/// \file
/// The exact model.
#pragma once

#include <map>
#include <memory>
#include <ranges>
#include <string>
#include <vector>

#include "exactmdp/model/detail/rows.hpp"
#include "exactmdp/model/mdp.hpp"
#include "exactmdp/model/table.hpp"
#include "exactmdp/number/rational.hpp"

namespace exactmdp {

/// A successor and its probability.
struct Successor {
  State next;
  Rational probability;

  bool operator==(const Successor&) const = default;
};

/// The states that bear each label, rising.
using Labels = std::map<std::string, std::vector<State>>;

/// The most states, choices or transitions in a model: their positions have 32 bits.
inline constexpr std::size_t max_model_size = 4'000'000'000;

/// The size itself. Throws LimitError if it is past max_model_size.
std::uint32_t checked_model_size(std::size_t size);

/// An immutable, validated Markov decision process with rational numbers. Copies share their data.
/// ModelBuilder and RowBuilder make one.
///
/// A terminal state has one nameless choice, which stays there and pays 0. If any outcome ends the
/// episode, it leads to one more terminal state, which comes last and which users never see.
/// So every state has a choice, every row sums to 1, and no algorithm has a special case for either.
///
/// A model from a file or from arrays keeps its numbers as they came. Work within a tolerance reads
/// doubles(). The first call of exact_rows(), transitions() or reward() makes every number exact.
class Model {
 public:
  using Scalar = Rational;

  /// For the builders. The rows must fit the shape. Throws InputError on a discount outside 0 to 1.
  Model(std::shared_ptr<const ModelShape> shape, std::shared_ptr<const Rows> rows,
        Rational discount, Objective objective);

  /// The number of states, the hidden end included.
  [[nodiscard]] State state_count() const { return static_cast<State>(shape_->terminal.size()); }
  /// The number of states that the model's author wrote. They come first.
  [[nodiscard]] State visible_state_count() const {
    return state_count() - (shape_->has_end_state ? 1 : 0);
  }
  [[nodiscard]] Choice choice_count() const { return shape_->first_choice.back(); }

  [[nodiscard]] auto states() const { return std::views::iota(State{0}, state_count()); }
  [[nodiscard]] auto visible_states() const {
    return std::views::iota(State{0}, visible_state_count());
  }
  [[nodiscard]] auto choices(State state) const {
    return std::views::iota(shape_->first_choice[state], shape_->first_choice[state + 1]);
  }
  /// The successors of a choice that have a positive probability, each once.
  [[nodiscard]] auto transitions(Choice choice) const {
    const ExactRows& exact = exact_rows();
    return look_up(exact.row(choice), exact.numbers);
  }
  /// The expected reward r(s, a).
  [[nodiscard]] const Rational& reward(Choice choice) const {
    const ExactRows& exact = exact_rows();
    return exact.numbers[exact.rewards[choice]];
  }
  /// The same, without making other rows exact.
  [[nodiscard]] Rational exact_reward_alone(Choice choice) const;
  /// From 0 to 1, both included.
  [[nodiscard]] const Rational& discount() const { return discount_; }
  /// The kind of float that the discount was, which counts for the model as a solver holds it.
  [[nodiscard]] Binary discount_binary() const { return discount_binary_; }
  [[nodiscard]] Objective objective() const { return objective_; }
  [[nodiscard]] bool is_terminal(State state) const { return shape_->terminal[state]; }

  /// The state in which a choice is made. Takes logarithmic time.
  [[nodiscard]] State state_of(Choice choice) const;
  [[nodiscard]] std::string state_name(State state) const;
  [[nodiscard]] const std::string& action_name(Choice choice) const {
    return shape_->action_names[shape_->actions[choice]];
  }

  /// Empty if the model's format has none.
  [[nodiscard]] const Labels& labels() const { return *labels_; }
  /// Where episodes start, by rising state. Empty if the model does not say.
  [[nodiscard]] const std::vector<Successor>& starts() const { return *starts_; }

  /// What repair did to the rows. The first call takes a pass over them.
  [[nodiscard]] const RowAdjustments& adjustments() const { return *rows_->adjustments; }
  [[nodiscard]] const ModelShape& shape() const { return *shape_; }
  /// The rows in doubles, with their distance to the exact ones.
  [[nodiscard]] const DoubleRows& doubles() const { return *rows_->doubles; }
  /// The rows in fractions. On millions of floats, the first call takes seconds and gigabytes.
  [[nodiscard]] const ExactRows& exact_rows() const { return *rows_->exact; }
  /// The numbers as they came from a file or from arrays, or null if the model was made otherwise.
  [[nodiscard]] const WrittenRows* written() const { return rows_->written.get(); }
  /// All forms of the rows.
  [[nodiscard]] const std::shared_ptr<const Rows>& rows() const { return rows_; }
  /// How many transitions are stored. Rows of floats that are equal may be stored once.
  [[nodiscard]] std::size_t stored_transitions() const { return doubles().next.size(); }
  /// Whether the model is so small that a pass over its exact rows takes next to no time.
  [[nodiscard]] bool has_few_transitions() const {
    return stored_transitions() * choice_count() <= std::size_t{10'000} * doubles().row_count();
  }
  /// The model itself, for code that also takes a RoundedModel.
  [[nodiscard]] const Model& exact() const { return *this; }

  /// The same rows under another discount. Throws InputError unless it is from 0 to 1.
  [[nodiscard]] Model with_discount(const Rational& discount, Binary kind = Binary::none) const;
  /// The same rows under another objective.
  [[nodiscard]] Model with_objective(Objective objective) const;

  /// The same model with these labels.
  [[nodiscard]] Model with_labels(Labels labels) const;
  /// The same model with these starts. Throws InputError unless they are a distribution over
  /// visible states. Repeated ones add up.
  [[nodiscard]] Model with_starts(const std::vector<Successor>& starts) const;
  /// The same for starts of equal weight.
  [[nodiscard]] Model starting_at(std::vector<State> states) const;
  /// The same states and choices, but each choice of the given states stays there and pays 0.
  [[nodiscard]] Model stopped_at(const std::vector<bool>& stops) const;
  /// The same rows, paying these amounts by choice, at discount 1 and maximising.
  [[nodiscard]] Model paying(const SharedArray<double>& amounts) const;
  /// The same rows, paying 1 for each step before a terminal state, at discount 1 and maximising.
  /// Its optimal values are the longest expected durations of an episode.
  [[nodiscard]] Model counting_steps() const;

  /// Whether the names, their order and all numbers agree. Labels, starts and past adjustments
  /// do not count.
  bool operator==(const Model& other) const;

 private:
  std::shared_ptr<const ModelShape> shape_;
  std::shared_ptr<const Rows> rows_;
  Rational discount_;
  Binary discount_binary_ = Binary::none;
  Objective objective_;
  std::shared_ptr<const Labels> labels_ = std::make_shared<Labels>();
  std::shared_ptr<const std::vector<Successor>> starts_ =
      std::make_shared<std::vector<Successor>>();
};

static_assert(Mdp<Model>);

}  // namespace exactmdp
