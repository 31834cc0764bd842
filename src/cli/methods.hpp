/// \file
/// `solve --method`: the textbook algorithms.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "cli/arguments.hpp"
#include "cli/report.hpp"

namespace exactmdp::cli {

/// The choice of an algorithm, and its settings.
struct MethodArguments {
  std::optional<std::string> method;
  std::optional<std::string> arithmetic;
  std::optional<std::uint64_t> digits;
  std::optional<std::uint64_t> max_iterations;
  std::optional<std::uint64_t> sweeps;

  void declare(Arguments& arguments);
  /// Throws InputError if a setting was given that would have no effect.
  void require_consistent() const;
};

/// Runs the algorithm and prints its result. A run that proves no bound within the tolerance
/// says why on standard error, and gives Exit::limit.
Exit solve_by_method(const Model& model, const Question& question, const MethodArguments& arguments,
                     Report& report);

}  // namespace exactmdp::cli
