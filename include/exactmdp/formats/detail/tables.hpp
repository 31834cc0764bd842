/// \file
/// Tables for people: a solution on the command line, or a counterexample of the audit or the book.
#pragma once

#include <string>
#include <vector>

#include "exactmdp/model/model.hpp"

namespace exactmdp {

/// The cells of a table, row by row. The first row has the headings.
using TextTable = std::vector<std::vector<std::string>>;

/// The table as lines. A column is as wide as its longest cell, or else as `widest`.
std::string aligned(const TextTable& rows, std::string_view indent = "  ",
                    std::size_t widest = SIZE_MAX);

/// The state's name, or `end` for the hidden end state.
std::string state_label(const Model& model, State state);

/// The action's name, or `terminal` for the one choice of a terminal state.
std::string action_label(const Model& model, Choice choice);

/// A sentence on the model, and a row for each of its transitions, with every number exact.
std::string model_table(const Model& model);

}  // namespace exactmdp
