/// \file
/// One strongly connected part of a model, copied into doubles in an order that its graph gives.
#pragma once

#include <cstdint>
#include <functional>
#include <ranges>
#include <vector>

#include "oracle/numeric/doubles.hpp"
#include "oracle/numeric/sparse_rows.hpp"
#include "oracle/plan.hpp"

namespace exactmdp::oracle {

/// The equations x = max (scale * reward + moves x), over each node's options.
///
/// An option is repeated until it leaves its node, so no move is a loop. Each leaks at least 2^-40,
/// so that every policy has values that doubles can find. Solving again for the true residuals takes
/// the effect of that away.
///
/// The *roots* are the nodes with the best way out, and a node's *level* is its distance to them.
/// The furthest nodes come first.
struct Part {
  std::vector<State> states;                   ///< By node: its representative.
  std::vector<std::uint32_t> first_node{0};    ///< By level, the furthest first, and the end.
  std::vector<std::uint32_t> first_option{0};  ///< By node, with one more for the end.
  LongVector<Choice> choices;                  ///< By option, as are the rest.
  Doubles scales;                              ///< How often it is repeated, on average.
  Doubles leaks;                               ///< 1 less the sum of its moves.
  SparseRows<double> moves;

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(states.size()); }
  [[nodiscard]] std::size_t depth() const { return first_node.size() - 1; }
  [[nodiscard]] auto nodes() const { return std::views::iota(0U, size()); }
  [[nodiscard]] auto options(std::uint32_t node) const {
    return std::views::iota(first_option[node], first_option[node + 1]);
  }

  /// The nodes in slices, for work on the moves of so many options of each.
  [[nodiscard]] Slices slices(std::size_t options_each) const {
    return {size(), options_each * size() * (1 + moves.cell_count() / choices.size())};
  }

  /// By option: `f(choice)`, which threads call at once.
  [[nodiscard]] Doubles by_option(const auto& f) const {
    Doubles numbers(choices.size());
    Slices(choices.size(), 4 * moves.cell_count()).for_each([&](Slice options) {
      for (const std::uint32_t option : options.each()) numbers[option] = f(choices[option]);
    });
    return numbers;
  }

  /// `start` plus an option's moves times x.
  [[nodiscard]] double ahead(std::uint32_t option, double start, const Doubles& x) const {
    for (const auto& [node, weight] : moves[option]) start += weight * x[node];
    return start;
  }

  /// x at a node less its option's moves times x, in a form that keeps the digits of a small leak.
  [[nodiscard]] double fall(std::uint32_t node, std::uint32_t option, const Doubles& x) const {
    double sum = leaks[option] * x[node];
    for (const auto& [next, weight] : moves[option]) sum += weight * (x[node] - x[next]);
    return sum;
  }
};

/// By node: one of its options.
using PartPolicy = std::vector<std::uint32_t>;

/// Each call takes time linear in its part. The arguments must outlive this object.
class PartBuilder {
 public:
  PartBuilder(const Model& model, const ChoiceGraph& graph, const Quotient& quotient);

  /// The part of some states that are strongly connected in the quotient.
  /// `payoff(choice)` is its reward plus what its moves out of the part bring, and picks the roots.
  Part build(States members, double one_minus_discount,
             const std::function<double(Choice)>& payoff);

 private:
  /// How likely one step is to leave the part, and to move to another of its nodes.
  struct Departure {
    double leak;
    double moving;
  };

  [[nodiscard]] Departure departure(Choice choice, double one_minus_discount) const;
  [[nodiscard]] std::vector<State> roots(States members, double one_minus_discount,
                                         const std::function<double(Choice)>& payoff) const;
  void order_nodes(std::vector<State> queue, Part& part);
  void add_option(Choice choice, double one_minus_discount, Part& part) const;

  const Model& model_;
  const DoubleRows& rows_;
  const ChoiceGraph& graph_;
  const Quotient& quotient_;
  std::vector<std::uint32_t> node_;  // By state. All are `outside` between calls.
};

}  // namespace exactmdp::oracle
