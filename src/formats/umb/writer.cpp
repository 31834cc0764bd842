#include <algorithm>
#include <sstream>

#include "exactmdp/formats/detail/json_writer.hpp"
#include "formats/archive/archive.hpp"
#include "formats/losses.hpp"
#include "formats/other_tools.hpp"
#include "formats/umb/contents.hpp"

namespace exactmdp::umb {
namespace {

/// The only size of rational that PRISM reads.
constexpr std::size_t usual_rational_bits = 128;

bool is_action_name(std::string_view name) {
  return !name.empty() && is_utf8(name);
}

template <class Unsigned>
std::string packed_integers(const auto& integers) {
  std::string bytes;
  for (const Unsigned x : integers) bytes.append(reinterpret_cast<const char*>(&x), sizeof x);
  return bytes;
}

std::string bit_set(const std::vector<State>& states, const Model& model) {
  std::vector<std::uint64_t> words((model.state_count() + 63) / 64);
  for (const State state : states) words[state / 64] |= std::uint64_t{1} << (state % 64);
  return packed_integers<Word>(words);
}

/// Little-endian two's complement.
std::string packed_integer(Integer value, std::size_t width) {
  if (value < 0) value += Integer(1) << (8 * width);
  std::string bytes(width, '\0');
  mpz_export(bytes.data(), nullptr, -1, 1, 0, 0, value.backend().data());
  return bytes;
}

/// The least size that holds a number. Both halves keep a sign bit, since PRISM reads them signed.
std::size_t rational_bits(const Rational& number) {
  const std::size_t digits = std::max(mpz_sizeinbase(mpq_numref(number.backend().data()), 2),
                                      mpz_sizeinbase(mpq_denref(number.backend().data()), 2));
  return (digits / 64 + 1) * usual_rational_bits;
}

/// Some of the model's numbers, all as wide as the widest. It sets the type to theirs.
std::string packed_rationals(const ExactRows& rows, const auto& ids, ValueType& type) {
  type = {"rational", usual_rational_bits};
  for (const NumberId id : ids)
    type.bits = std::max<std::uint64_t>(type.bits, rational_bits(rows.numbers[id]));
  if (ids.size() > max_unpacked_size / (type.bits / 8)) {
    refuse<LimitError>(
        "UMB makes every number as wide as the widest, which passes the limit of {} bytes",
        max_unpacked_size);
  }
  std::vector<std::string> encoded(rows.numbers.size());
  std::string bytes;
  for (const NumberId id : ids) {
    if (encoded[id].empty()) {
      encoded[id] = packed_integer(numerator(rows.numbers[id]), type.bits / 16) +
                    packed_integer(denominator(rows.numbers[id]), type.bits / 16);
    }
    bytes += encoded[id];
  }
  return bytes;
}

/// What read_index() reads.
std::string text_of_index(const Index& index) {
  using enum JsonWriter::Layout;
  std::ostringstream text;
  JsonWriter json(text);
  const auto write_type = [&](std::string_view key, const ValueType& type) {
    json.key(key).object(one_line, [&] {
      json.key("type").value(type.name);
      json.key("size").value(type.bits);
    });
  };
  const auto write_annotation = [&](const Annotation& each) {
    json.key(each.folder.substr(each.folder.rfind('/') + 1)).object(one_line, [&] {
      json.key("alias").value(each.name);
      json.key("applies-to").array(one_line, [&] { json.value(*each.applies_to.begin()); });
      write_type("type", each.type);
    });
  };
  const auto write_group = [&](std::string_view key, const std::vector<Annotation>& group) {
    if (group.empty()) return;
    json.key(key).object(item_per_line, [&] { std::ranges::for_each(group, write_annotation); });
  };
  json.object(item_per_line, [&] {
    json.key("format-version").value(1U);
    json.key("format-revision").value(0U);
    json.key("file-data").object(one_line, [&] { json.key("tool").value("exactmdp"); });
    json.key("transition-system").object(item_per_line, [&] {
      json.key("time").value("discrete");
      json.key("#players").value(1U);
      json.key("#states").value(index.states);
      json.key("#choices").value(index.choices);
      json.key("#branches").value(index.branches);
      json.key("#branch-actions").value(0U);
      json.key("#observations").value(0U);
      write_type("branch-probability-type", index.probability_type);
      json.key("#choice-actions").value(index.choice_actions);
      json.key("#initial-states").value(index.initial_states);
    });
    json.key("annotations").object(item_per_line, [&] {
      write_group("aps", index.labels);
      write_group("rewards", index.rewards);
    });
  });
  return text.str();
}

std::vector<std::string> write_archive(std::ostream& out, const ModelFile& file) {
  const Model& model = file.model;
  const ExactRows& rows = model.exact_rows();
  Labels labels = labels_with_start_and_ends(model);
  const std::vector<State> starts = labels.extract("init").mapped();  // They are no label here.
  Index index{.states = model.state_count(),
              .initial_states = starts.size(),
              .choices = model.choice_count(),
              .choice_actions = model.shape().action_names.size(),
              .branches = rows.entries.size()};
  std::string names;
  std::vector<std::uint64_t> name_starts{0};
  for (const std::string& name : model.shape().action_names) {
    if (is_action_name(name)) names += name;
    name_starts.push_back(names.size());
  }

  std::vector<ArchiveMember> members{{"index.json"}};
  const auto add = [&](const std::string& name, std::string bytes) {
    members.push_back({name, std::move(bytes)});
  };
  using std::views::transform;
  add("state-to-choices.bin", packed_integers<Word>(model.shape().first_choice));
  add("choice-to-branches.bin", packed_integers<Word>(rows.first_entry));
  add("branch-to-target.bin", packed_integers<Word>(transform(rows.entries, &Entry::next)));
  add("branch-to-probability.bin",
      packed_rationals(rows, transform(rows.entries, &Entry::probability), index.probability_type));
  add("actions/choices/values.bin", packed_integers<HalfWord>(model.shape().actions));
  add("actions/choices/string-mapping.bin", packed_integers<Word>(name_starts));
  add("actions/choices/strings.bin", names);
  add("state-is-initial.bin", bit_set(starts, model));
  for (const auto& [name, states] : labels) {
    // An identifier names a folder and allows few characters, so labels are numbered.
    const std::string folder = fmt::format("annotations/aps/label-{}", index.labels.size() + 1);
    index.labels.push_back({name, folder, {"states"}, {"bool", 1}});
    add(index.labels.back().array_for("states"), bit_set(states, model));
  }
  // The reward goes on the choices, since PRISM ignores an MDP's rewards on branches.
  Annotation reward{file.reward_name.empty() ? "reward" : file.reward_name,
                    "annotations/rewards/reward",
                    {"choices"}};
  add(reward.array_for("choices"), packed_rationals(rows, rows.rewards, reward.type));
  index.rewards = {reward};
  members.front().bytes = text_of_index(index);
  write_tar(out, members);

  std::vector<std::string> notes = losses_in(
      {.name = "UMB", .holds_action_name = is_action_name, .reward_name = reward.name}, file);
  if (std::ranges::any_of(rows.rewards, [&](NumberId id) { return rows.numbers[id] < 0; }))
    notes.emplace_back("some rewards are negative: Storm reads them, but PRISM takes them for 0");
  if (const auto widest = std::max(index.probability_type.bits, reward.type.bits);
      widest > usual_rational_bits) {
    notes.push_back(fmt::format("some numbers take {} bits: Storm reads them, but PRISM only {}",
                                widest, usual_rational_bits));
  }
  return notes;
}

}  // namespace
}  // namespace exactmdp::umb

std::vector<std::string> exactmdp::write_umb_model(std::ostream& out, const ModelFile& file) {
  const DefaultFloatEnvironment environment;
  return umb::write_archive(out, file);
}
