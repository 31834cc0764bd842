#include "formats/prism/companions.hpp"

#include <algorithm>
#include <map>
#include <system_error>

#include "exactmdp/formats/files.hpp"
#include "formats/text_lines.hpp"

namespace exactmdp::prism {
namespace {

namespace fs = std::filesystem;

/// The name in a leading `# Reward structure "name"`, or nothing.
std::string stated_reward_name(const fs::path& path) {
  std::string name;
  read_file(path, [&](std::istream& in) {
    for (TextLines lines(in, "#"); lines.next_any() && lines.is_blank_or_comment();) {
      const std::string_view text = lines.text();
      const std::size_t open = text.find('"');
      if (text.find("Reward structure") == std::string_view::npos || open >= text.rfind('"'))
        continue;
      name = text.substr(open + 1, text.rfind('"') - open - 1);
      if (!is_utf8(name)) refuse_line(lines.number(), not_utf8_advice);
    }
  });
  return name;
}

/// The files in one folder whose names start alike, by their names once unpacked. Of several forms
/// of one file, the plain one comes first.
using Neighbours = std::map<std::string, std::vector<fs::path>>;

Neighbours neighbours_of(const fs::path& tra, const std::string& stem) {
  Neighbours neighbours;
  std::error_code failure;
  for (const auto& entry :
       fs::directory_iterator(tra.has_parent_path() ? tra.parent_path() : ".", failure)) {
    const fs::path name = entry.path().filename();
    if (name.string().starts_with(stem))
      neighbours[unpacked_name(name).string()].push_back(fs::path(tra).replace_filename(name));
  }
  if (failure)
    refuse("its folder cannot be searched for labels and rewards: {}", failure.message());
  for (auto& [name, forms] : neighbours) std::ranges::sort(forms);
  return neighbours;
}

/// Which reward structure of the model a file such as `m12.srew` is for: 0 if it has no number, and
/// nothing if it is not for `m.tra`, as when there is an `m1.tra` or an `m12.tra`.
std::optional<std::uint64_t> structure_number(const fs::path& name, const fs::path& model_name,
                                              const Neighbours& neighbours) {
  if (name.extension() != ".srew" && name.extension() != ".trew") return std::nullopt;
  std::string stem = model_name.stem().string();
  if (!name.stem().string().starts_with(stem)) return std::nullopt;
  const std::string digits = name.stem().string().substr(stem.size());
  if (digits.starts_with('0')) return std::nullopt;
  for (const char digit : digits) {
    stem += digit;
    if (neighbours.contains(stem + model_name.extension().string())) return std::nullopt;
  }
  return digits.empty() ? 0 : as_count(digits);
}

void add_reward_file(RewardFiles& files, const fs::path& path) {
  (unpacked_name(path).extension() == ".srew" ? files.of_states : files.of_transitions) = path;
  const std::string stated = stated_reward_name(path);
  if (stated.empty()) return;
  if (!files.name.empty() && stated != files.name)
    refuse("{} and {} name different reward structures", printable(files.of_states.string()),
           printable(files.of_transitions.string()));
  files.name = stated;
}

}  // namespace

Companions find_companions(const fs::path& tra) {
  if (tra.empty()) return {};
  const fs::path model_name = unpacked_name(tra.filename());
  const std::string stem = model_name.stem().string();
  const Neighbours neighbours = neighbours_of(tra, stem);
  Companions companions;
  std::map<std::uint64_t, RewardFiles> by_number;
  for (const auto& [name, forms] : neighbours) {
    if (name == stem + ".lab") {
      companions.labels = forms[0];
    } else if (const auto number = structure_number(name, model_name, neighbours)) {
      add_reward_file(by_number[*number], forms[0]);
    } else {
      continue;
    }
    for (std::size_t i = 1; i < forms.size(); ++i) {
      companions.notes.push_back(fmt::format("{} is read, and not {}", printable(forms[0].string()),
                                             printable(forms[i].string())));
    }
  }
  for (auto& [number, files] : by_number) {
    if (files.name.empty()) files.name = std::to_string(std::max<std::uint64_t>(number, 1));
    companions.rewards.push_back(files);
  }
  return companions;
}

}  // namespace exactmdp::prism
