/// \file
/// The named problems as a choice at run time, for the fronts.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "exactmdp/model/model.hpp"

namespace exactmdp {

/// By its name on the command line, each setting that is given. It is one number, but for the list
/// `demand`. A count must fit its member, and a flag is 0 or 1.
using ProblemSettings = std::map<std::string, std::vector<Rational>>;

/// A problem's model.
struct NamedProblem {
  Model model;
  std::optional<std::string> value_error;  ///< How far rounding has moved its values at most.
};

/// Takes the problem's own settings out of those given, so any that remain were meant for another.
/// Throws InputError on an unknown name, and on a setting out of range.
NamedProblem named_problem(const std::string& name, ProblemSettings& given);

}  // namespace exactmdp
