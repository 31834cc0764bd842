/// \file
/// Results on standard output: a table for people, or a document for programs.
#pragma once

#include <string>
#include <vector>

#include "cli/inputs.hpp"
#include "exactmdp/formats/solution.hpp"

namespace exactmdp::cli {

/// The form of the output.
struct OutputArguments {
  explicit OutputArguments(Arguments& arguments);

  bool json = false;
  bool csv = false;
};

/// Prints the results on one model, whose file must outlive it.
class Report {
 public:
  Report(const ModelFile& file, const ReadOptions& names, OutputArguments output);

  /// Records how the result came about: a sentence for the table, and members for JSON.
  void remark(const std::string& sentence, const std::vector<Remark>& members);

  void print(const Solution& solution) const;

 private:
  const ModelFile& file_;
  OutputArguments output_;
  std::string heading_;
  std::vector<Remark> members_;
};

/// Prints each state's name, action and value, the initial states first. Long fractions are cut, and
/// on a terminal so is a long table.
void print_table(const ModelFile& file, const Solution& solution);

/// A sentence on the rows that reading the model adjusted, with its newline, or nothing.
std::string describe_adjustments(const Model& model);

}  // namespace exactmdp::cli
