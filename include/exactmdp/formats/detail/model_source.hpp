/// \file
/// The last step of every reader: joining what the file says with what the user adds.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "exactmdp/formats/model_file.hpp"
#include "exactmdp/model/builder.hpp"

namespace exactmdp {

/// What a reader has gathered.
struct ModelSource {
  ModelBuilder builder;
  std::optional<Rational> discount;
  Objective objective = Objective::max;
  RowRepair repair = RowRepair::decimal;
  std::optional<Labels> labels;  ///< Nothing in a format without labels. `init` marks the starts.
  std::vector<std::pair<std::string, Rational>> starts;  ///< In other formats: a distribution.
  std::vector<std::string> reward_names{
      "reward"};  ///< A reader with several calls choose_reward().
  std::vector<std::string> notes;
};

/// Builds the model, and finds its starts and its target.
ModelFile finish_model(ModelSource source, const ReadOptions& options);

/// Which options a user has given, on the command line or in Python.
struct QuestionOptions {
  bool target = false;
  bool avoid = false;
  bool average = false;
  bool horizon = false;
  std::optional<Rational> discount;
};

/// Throws InputError if the options contradict each other, or if the question lacks a discount.
void require_whole_question(const QuestionOptions& asked, bool file_has_discount,
                            bool file_has_labels);

/// Which of a file's rewards the options ask for. A question about probability needs none.
/// Throws InputError, listing the names, if the choice is unknown or open.
std::optional<std::size_t> choose_reward(std::span<const std::string> names,
                                         const ReadOptions& options);

}  // namespace exactmdp
