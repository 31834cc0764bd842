/// \file
/// The JSON model file.
#pragma once

#include <iosfwd>
#include <span>
#include <string>
#include <vector>

#include "exactmdp/formats/detail/json_writer.hpp"
#include "exactmdp/formats/model_file.hpp"
#include "exactmdp/model/detail/listing.hpp"
#include "exactmdp/model/model.hpp"

namespace exactmdp {

/// Reads a model in one pass, keeping no more of the text than one transition.
/// Throws InputError with the line, the state, the action and the cause.
ModelFile read_json_model(std::istream& in, const ReadOptions& options = {});

/// Writes a file that reads back as the same model, one transition per line. Integers are JSON
/// numbers, and other numbers are strings, so that no JSON tool rounds them.
/// Each outcome of an action carries the action's expected reward.
void write_json_model(std::ostream& out, const Model& model);

/// The same for a model from a file, with its horizon and criterion, and with no discount if it
/// had none.
/// Returns a note on each thing that the format cannot hold.
std::vector<std::string> write_json_model(std::ostream& out, const ModelFile& file);

/// Writes a model with its outcomes as listed, on one line. It is for a program
/// that computes in floating point: every number with a finite decimal expansion is a JSON number.
/// Of the question it writes the horizon, and the criterion if that is the average.
void write_json_model_line(JsonWriter& json, const Model& model,
                           std::span<const ListedOutcome> outcomes, const Question& question);

}  // namespace exactmdp
