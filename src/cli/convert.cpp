#include <filesystem>
#include <iostream>
#include <system_error>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.hpp"
#include "cli/interruption.hpp"
#include "cli/report.hpp"
#include "exactmdp/formats/detail/replace_file.hpp"
#include "exactmdp/support/detail/wording.hpp"

namespace exactmdp::cli {
namespace {

std::vector<std::string> written_format_names() {
  std::vector<std::string> names;
  for (const ModelFormat& format : model_formats()) {
    if (format.write) names.push_back(format.name);
  }
  return names;
}

const ModelFormat& output_format(const std::string& path) {
  if (path == "-") return model_formats().front();
  if (unpacked_name(path) != path)
    throw InputError(printable(path) + ": convert does not compress or pack its output");
  const ModelFormat* format = format_by_extension(path);
  if (format != nullptr && format->write) return *format;
  throw InputError(fmt::format("{}: convert writes {}; for another extension, give --to",
                               printable(path), fmt::join(written_format_names(), ", ")));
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

}  // namespace

Exit convert_command(Arguments& arguments) {
  ModelArguments model(arguments);
  std::string path;
  arguments.positional("OUTPUT", path, "The file to write, or - for standard output");
  std::optional<std::string> to;
  arguments.choice("--to", written_format_names(), to, "Its format (default: by extension)");
  arguments.parse();

  if (model.options.target) throw InputError("no format holds a question: leave out --target");
  const ModelFormat& format = to ? format_named(*to) : output_format(path);
  if (std::error_code ignored; std::filesystem::equivalent(model.path, path, ignored)) {
    throw InputError(
        "the output is the model's own file, and what a conversion leaves out would be lost");
  }
  model.options.needs_discount = false;
  const ModelFile file = model.read();
  std::vector<std::string> notes;
  const auto write = [&](std::ostream& out) { notes = format.write(out, file); };
  path == "-" ? write(std::cout) : replace_file_cleanly(path, write);
  if (!file.other_rewards.empty()) {
    notes.push_back("a model has one reward, so these are left out: " +
                    quote_all(file.other_rewards));
  }
  print_notes(notes);
  std::cerr << describe_adjustments(file.model);
  return Exit::done;
}

}  // namespace exactmdp::cli
