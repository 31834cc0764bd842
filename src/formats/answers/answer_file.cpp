// Tells the form of an answer's file, and reads the simplest one.
#include <istream>
#include <streambuf>

#include <boost/algorithm/string/case_conv.hpp>

#include "exactmdp/formats/csv.hpp"
#include "exactmdp/formats/detail/answer_builder.hpp"
#include "exactmdp/formats/detail/headings.hpp"
#include "exactmdp/formats/files.hpp"
#include "formats/answers/other_forms.hpp"
#include "formats/csv/cells.hpp"
#include "formats/text_lines.hpp"

namespace exactmdp {
namespace {

/// The first block of a stream that read_file() gave. It stays there to be read.
std::string peek_at_start(std::streambuf& contents) {
  if (contents.sgetc() == std::streambuf::traits_type::eof()) return "";
  std::string start(contents.in_avail(), '\0');
  for (auto taken = contents.sgetn(start.data(), std::ssize(start)); taken > 0; --taken)
    contents.sungetc();
  return start;
}

/// Takes the next line that is neither blank nor a comment. NumPy writes a header as a comment.
std::string_view take_content(std::string_view& text) {
  while (!text.empty()) {
    const std::string_view line = trimmed(take_csv_line(text));
    if (line.starts_with('#') ? role_headed(answer_column_roles(), line) != nullptr : !line.empty())
      return line;
  }
  return {};
}

bool is_given_value(std::string_view text) {
  try {
    parse_given_value(text);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

enum class AnswerForm { json, table, number_lines, prism_strategy };

AnswerForm form_of(const std::filesystem::path& path, std::string_view start) {
  const std::string extension = boost::to_lower_copy(unpacked_name(path).extension().string());
  if (extension == ".json") return AnswerForm::json;
  if (start.starts_with(byte_order_mark)) start.remove_prefix(byte_order_mark.size());
  const std::string_view first = take_content(start);
  if (extension == ".csv" || extension == ".tsv") {
    const std::string_view second = take_content(start);  // A table's title may be a number.
    return is_given_value(first) && (second.empty() || is_given_value(second))
               ? AnswerForm::number_lines
               : AnswerForm::table;
  }
  if (first.empty() || first.find_first_of("{[") == 0) return AnswerForm::json;
  if (is_given_value(first)) return AnswerForm::number_lines;
  if (first.find_first_of("(0123456789") == 0 && first.find('=') != first.npos)
    return AnswerForm::prism_strategy;
  if (first.starts_with("_____"))
    refuse("this seems to be Storm's scheduler as text: export it to a file that ends in .json");
  return AnswerForm::table;
}

}  // namespace

Answer read_number_lines(std::istream& in, const Model& model, const AnswerOptions& options) {
  AnswerBuilder answer(model, options);
  const bool are_actions = options.parts == AnswerParts::policy;
  are_actions ? answer.expect_policy() : answer.expect_values();
  answer.note_state_order();
  const State states = model.visible_state_count();
  std::size_t count = 0;
  std::string first;
  for (TextLines lines(in, "#"); lines.next(); ++count) {
    const auto state = static_cast<State>(count);
    lines.parse([&](std::string_view text) {
      if (state == states)
        refuse<MisfitError>("there are more numbers than the model's {} states", states);
      if (state == 0) first = text;
      if (!are_actions) return answer.set_value(state, parse_answer_number(text));
      if (answer.needs_action(state)) answer.set_actions(state, {{{std::string(text)}}});
    });
  }
  if (count == 1 && states > 1 && !are_actions) {
    answer.set_all_values(parse_given_value(first));
  } else if (count < states) {
    refuse<MisfitError>("there are {} numbers, and the model has {} states", count, states);
  }
  return std::move(answer).build();
}

Answer read_answer_file(const std::filesystem::path& path, const ModelFile& file, AnswerParts parts,
                        JudgedStates states) {
  const DefaultFloatEnvironment environment;
  const AnswerOptions options{file.question, parts, states};
  Answer answer;
  read_file(path, [&](std::istream& in) {
    const AnswerForm form = form_of(path, peek_at_start(*in.rdbuf()));
    if (form == AnswerForm::json) answer = read_json_answer(in, file.model, options);
    if (form == AnswerForm::table) answer = read_csv_answer(in, file.model, options);
    if (form == AnswerForm::number_lines) answer = read_number_lines(in, file.model, options);
    if (form == AnswerForm::prism_strategy)
      answer = read_prism_strategy(in, file.model, options, file.path);
    answer = only_parts(std::move(answer), parts);
  });
  return answer;
}

}  // namespace exactmdp
