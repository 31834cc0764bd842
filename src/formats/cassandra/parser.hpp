/// \file
/// The grammar of Cassandra's files.
#pragma once

#include <deque>
#include <iosfwd>
#include <optional>
#include <string>

#include "exactmdp/support/detail/pool.hpp"
#include "formats/cassandra/rules.hpp"

namespace exactmdp::cassandra {

/// The states, the actions or the observations.
struct Dimension {
  const char* noun;
  Index size = 0;
  Pool<std::string> names;  ///< Empty if only a count was given.

  [[nodiscard]] std::string name(Index index) const {
    return names.size() == 0 ? std::to_string(index) : names[index];
  }
};

/// What a file says, with no wildcard expanded. The tables point into it, so it stays in place.
struct Document {
  /// Throws InputError with the line, and LimitError if the preamble alone is past the limit.
  explicit Document(std::istream& in);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  std::optional<Rational> discount;
  Objective objective = Objective::max;
  Dimension states{"state"};
  Dimension actions{"action"};
  Dimension observations{"observation"};  ///< None in an MDP.
  SparseRow start;                        ///< Empty if it is uniform or not given.
  ProbabilityRules transitions;
  ProbabilityRules observation_rows;  ///< O, by action and successor.
  RewardRules rewards;
  std::deque<WrittenNumber> numbers;
};

/// Throws LimitError if there are more than max_cassandra_cells.
void require_within_limit(std::uint64_t cells, std::string_view what);

}  // namespace exactmdp::cassandra
