#include <filesystem>
#include <iostream>
#include <memory>
#include <system_error>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/interruption.hpp"
#include "cli/report.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/formats/detail/replace_file.hpp"
#include "exactmdp/formats/files.hpp"
#include "exactmdp/support/detail/wording.hpp"

namespace exactmdp::cli {
namespace {

struct ConvertArguments {
  ModelArguments model;
  std::string output;
  std::optional<std::string> to;
};

std::vector<std::string> written_format_names() {
  std::vector<std::string> names;
  for (const ModelFormat& format : model_formats()) {
    if (format.write) names.push_back(format.name);
  }
  return names;
}

const ModelFormat& output_format(const ConvertArguments& given) {
  if (given.to) return format_named(*given.to);
  if (given.output == "-") return model_formats().front();
  if (unpacked_name(given.output) != given.output)
    throw InputError(printable(given.output) + ": convert does not compress or pack its output");
  const ModelFormat* format = format_by_extension(given.output);
  if (format != nullptr && format->write) return *format;
  throw InputError(fmt::format("{}: convert writes {}; for another extension, give --to",
                               printable(given.output), fmt::join(written_format_names(), ", ")));
}

/// replace_file(), which removes its temporary file even if a signal ends the program.
void replace_file_cleanly(const std::string& path,
                          const std::function<void(std::ostream&)>& write) {
  // A pipe has no temporary file, and may block for ever, so there a signal is not put off.
  if (std::error_code ignored; std::filesystem::is_other(path, ignored))
    return replace_file(path, write);
  run_with_cleanup(
      [&] { replace_file(path, [&](std::ostream& out) { write_until_interrupted(out, write); }); });
}

Exit run_convert(const ConvertArguments& given) {
  if (given.model.plain.target) throw InputError("no format holds a question: leave out --target");
  const ModelFormat& format = output_format(given);
  if (std::error_code ignored;
      std::filesystem::equivalent(given.model.path, given.output, ignored)) {
    throw InputError(
        "the output is the model's own file, and what a conversion leaves out would be lost");
  }
  const ModelFile file = given.model.read(/*needs_discount=*/false);
  std::vector<std::string> notes;
  const auto write = [&](std::ostream& out) { notes = format.write(out, file); };
  given.output == "-" ? write(std::cout) : replace_file_cleanly(given.output, write);
  if (!file.other_rewards.empty()) {
    notes.push_back("a model has one reward, so these are left out: " +
                    quote_all(file.other_rewards));
  }
  print_notes(notes);
  std::cerr << describe_adjustments(file.model);
  return Exit::done;
}

}  // namespace

std::function<Exit()> convert_command(Arguments& arguments) {
  const auto given = std::make_shared<ConvertArguments>();
  given->model.declare(arguments);
  arguments.positional("OUTPUT", given->output, "The file to write, or - for standard output");
  arguments.choice("--to", written_format_names(), given->to, "Its format (default: by extension)");
  return [given] { return run_convert(*given); };
}

}  // namespace exactmdp::cli
