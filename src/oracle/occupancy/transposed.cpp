#include "oracle/occupancy/transposed.hpp"

#include <algorithm>
#include <utility>

#include "oracle/exact/blocks.hpp"
#include "oracle/exact/exact_system.hpp"
#include "oracle/numeric/krylov.hpp"

namespace exactmdp::oracle {
namespace {

/// Replaces the inflow to a part's states by their visits. The part has one option at each node.
bool solve_part(const Part& part, std::vector<double>& x, const WorkMonitor& monitor) {
  Doubles inflow(part.size());
  for (const std::uint32_t node : part.nodes()) inflow[node] = x[part.states[node]];
  // A part has no loops, so its unknowns count each stay in a state once.
  const std::optional<Doubles> stays = solve_chain(part, inflow, Unknowns::visits, monitor);
  if (!stays) return false;
  for (const std::uint32_t node : part.nodes())
    x[part.states[node]] = (*stays)[node] * part.scales[node];
  return true;
}

/// The block's equations for the exact solver. `leaving` is 1 - discount P(s, s), by row.
SparseRows<Rational> transposed_moves(const Model& chain, const Block& block,
                                      const Rational& discount,
                                      const std::vector<Rational>& leaving) {
  std::vector<std::vector<SparseRows<NumberId>::Cell>> into(block.states.size());
  for (std::uint32_t row = 0; row < into.size(); ++row) {
    for (const auto& [column, probability] : block.moves[row])
      into[column].push_back({row, probability});
  }
  SparseRows<Rational> moves;
  for (std::uint32_t row = 0; row < into.size(); ++row) {
    for (const auto& [from, probability] : into[row])
      moves.add(from, discount * chain.exact_rows().numbers[probability] / leaving[row]);
    moves.end_row();
  }
  return moves;
}

/// 1 - discount P(state, state), as a sum of the ways to leave, which loses no digits.
template <class Scalar>
Scalar chance_of_leaving(State state, const Scalar& discount, const Scalar& one_minus_discount,
                         const auto& for_each_move) {
  Scalar moving = 0;
  for_each_move(state, [&](State next, const Scalar& probability) {
    if (next != state) moving += probability;
  });
  return one_minus_discount + discount * moving;
}

}  // namespace

TransposedSystem::TransposedSystem(const StartedChain& started, StateSet unknown, Rational discount,
                                   const WorkMonitor& monitor)
    : started_(started),
      chain_(started.chain),
      unknown_(std::move(unknown)),
      discount_(std::move(discount)),
      monitor_(monitor),
      components_(ComponentSearch(chain_).under(unknown_)) {}

/// Takes the components in the order in which the chain passes them, each with all of its inflow.
template <class Scalar>
bool TransposedSystem::solve_by_components(std::vector<Scalar>& x, const auto& for_each_move,
                                           const auto& solve_block) const {
  const auto discount = nearest<Scalar>(discount_);
  const auto one_minus_discount = nearest<Scalar>(1 - discount_);
  const auto leaving = [&](State state) {
    return chance_of_leaving(state, discount, one_minus_discount, for_each_move);
  };
  StateSet is_ahead = unknown_;
  double bytes = 0;
  for (const States members : components_.each() | std::views::reverse) {
    if (!unknown_[members.front()]) x[members.front()] = 0;
    for (const State state : members) is_ahead[state] = false;
    if (std::ranges::all_of(members, [&](State state) { return x[state] == 0; })) continue;
    if (members.size() == 1) {
      x[members.front()] /= leaving(members.front());
    } else if (!solve_block(members, leaving)) {
      return false;
    }
    for (const State state : members) {
      if (!is_finite(x[state])) return false;
      if constexpr (std::same_as<Scalar, Rational>) {
        monitor_.report("finding the occupancies");
        monitor_.require_room(bytes += bytes_of(x[state]));
      }
      for_each_move(state, [&](State next, const Scalar& probability) {
        if (is_ahead[next] && started_.recurrent[next] == started_.recurrent[state])
          x[next] += discount * probability * x[state];
      });
    }
  }
  return true;
}

bool TransposedSystem::solve(std::vector<double>& b) const {
  const ChoiceGraph graph(chain_);
  const Quotient quotient = plain_quotient(chain_, unknown_);
  PartBuilder builder(chain_, graph, quotient);
  const double one_minus_discount = nearest<double>(1 - discount_);
  return solve_by_components(
      b, [&](State state, const auto& visit) { chain_.doubles().for_each(state, visit); },
      [&](States members, const auto& /*leaving*/) {
        const Part part = builder.build(members, one_minus_discount, [](Choice) { return 0.0; });
        return solve_part(part, b, monitor_);
      });
}

bool TransposedSystem::solve(std::vector<Rational>& b) const {
  BlockFinder blocks(chain_);
  const Policy only = first_choices(chain_);
  const auto for_each_move = [&](State state, const auto& visit) {
    for (const auto& [next, probability] : chain_.transitions(state)) visit(next, probability);
  };
  return solve_by_components(b, for_each_move, [&](States members, const auto& leaving) {
    const Block block = blocks.block(members, only);
    std::vector<Rational> diagonal;
    std::vector<Rational> inflow;
    inflow.reserve(block.states.size());
    for (const State state : block.states)
      inflow.push_back(b[state] / diagonal.emplace_back(leaving(state)));
    std::vector<Rational> x = solve_exactly(transposed_moves(chain_, block, discount_, diagonal),
                                            std::move(inflow), block.width, monitor_);
    for (std::size_t row = 0; row < x.size(); ++row) b[block.states[row]] = std::move(x[row]);
    return true;
  });
}

}  // namespace exactmdp::oracle
