/// \file
/// Notes on what a format cannot hold, for the losses that several writers share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "exactmdp/formats/model_file.hpp"

namespace exactmdp {

/// Adds notes with the options that give back the discount, the objective and the question.
void note_lost_question(const ModelFile& file, std::string_view format,
                        std::vector<std::string>& notes);

/// Adds a note if the reward is written under another name than its own.
void note_renamed_reward(const ModelFile& file, std::string_view name,
                         std::vector<std::string>& notes);

/// Adds notes for a format that numbers its states and has no terminal ones.
void note_lost_names(const Model& model, std::string_view format,
                     bool (*holds_action_name)(std::string_view), std::vector<std::string>& notes);

/// The labels for such a format: the file's, with `init` and `terminal` if it lacks them.
Labels labels_with_start_and_ends(const ModelFile& file);

/// For a format whose starts are a set of states, which must not be empty.
void note_unweighted_starts(const Model& model, std::string_view format,
                            std::vector<std::string>& notes);

/// Adds a note if the starts are not equally likely.
void note_lost_weights(const Model& model, std::string_view format,
                       std::vector<std::string>& notes);

/// Adds a note on the labels, if there are any.
void note_lost_labels(const ModelFile& file, std::string_view format,
                      std::vector<std::string>& notes);

}  // namespace exactmdp
