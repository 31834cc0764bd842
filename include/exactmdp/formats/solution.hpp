/// \file
/// The JSON solution file.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "exactmdp/formats/detail/json_writer.hpp"
#include "exactmdp/model/model.hpp"
#include "exactmdp/question/solution.hpp"

namespace exactmdp {

/// One more member for a document, which records how it came about.
struct Remark {
  std::string key;
  std::variant<std::string, std::uint64_t, bool> value;
};

/// A finite decimal if there is one, and otherwise to_text().
std::string to_plain_text(const Extended& x);
/// The same for one of many numbers, without making a fraction of it.
std::string to_plain_text(const PackedValues& numbers, std::size_t index);

/// Writes a solution with its certificate, one state per line. Bounds that are unknown are `null`.
/// The values that evaluate() gives are written alone: they are an answer, but no solution.
void write_json_solution(std::ostream& out, const Model& model, const Solution& solution,
                         const std::vector<Remark>& remarks = {});
/// The same within another document.
void write_json_solution(JsonWriter& json, const Model& model, const Solution& solution,
                         const std::vector<Remark>& remarks = {});

/// Reads what write_json_solution() writes. Throws MisfitError if its states, its actions or its
/// count of adjusted rows are not the model's, and InputError if it is no solution at all.
Solution read_json_solution(std::istream& in, const Model& model);
/// The same for one that is to be verified. Also throws MisfitError if the file records another
/// question, or another reward than the one whose name is given.
Solution read_json_solution(std::istream& in, const Model& model, const Question& question,
                            std::optional<std::string_view> reward_name = std::nullopt);

}  // namespace exactmdp
