/// \file
/// Tables for people, with one line for each state.
#pragma once

#include "exactmdp/formats/model_file.hpp"
#include "exactmdp/question/solution.hpp"

namespace exactmdp::cli {

/// Prints each state's name, action and value, the initial states first. Long fractions are cut, and
/// on a terminal so is a long table.
void print_table(const ModelFile& file, const Solution& solution);

}  // namespace exactmdp::cli
