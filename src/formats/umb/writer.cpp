#include <algorithm>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/formats/detail/json_writer.hpp"
#include "exactmdp/formats/detail/umb.hpp"
#include "exactmdp/support/detail/float_environment.hpp"
#include "formats/archive/archive.hpp"
#include "formats/losses.hpp"
#include "formats/reading.hpp"

namespace exactmdp::umb {
namespace {

using enum JsonWriter::Layout;

/// The only size of rational that PRISM reads.
constexpr std::size_t usual_rational_bits = 128;

/// The integers, little-endian and `width` bytes each.
std::string packed_integers(const auto& integers, std::size_t width) {
  std::string bytes;
  for (const std::uint64_t integer : integers) {
    for (std::size_t i = 0; i < width; ++i) bytes += static_cast<char>(integer >> (8 * i));
  }
  return bytes;
}

std::string bit_set(const std::vector<State>& states, std::size_t state_count) {
  std::vector<std::uint64_t> words((state_count + 63) / 64);
  for (const State state : states) words[state / 64] |= std::uint64_t{1} << (state % 64);
  return packed_integers(words, 8);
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

class Writer {
 public:
  explicit Writer(const ModelFile& file) : file_(file), table_(file.model.exact_rows()) {}

  std::vector<std::string> write(std::ostream& out) && {
    note_lost_question(file_, "UMB", notes_);
    note_lost_names(file_.model, "UMB", is_action_name, notes_);
    note_unweighted_starts(file_.model, "UMB", notes_);
    json_.object(item_per_line, [&] {
      json_.key("format-version").value(1U);
      json_.key("format-revision").value(0U);
      json_.key("file-data").object(one_line, [&] { json_.key("tool").value("exactmdp"); });
      json_.key("transition-system").object(item_per_line, [&] {
        add_transitions();
        add_actions();
        add_starts();
      });
      json_.key("annotations").object(item_per_line, [&] {
        if (!labels_.empty()) json_.key("aps").object(item_per_line, [&] { add_labels(); });
        json_.key("rewards").object(item_per_line, [&] { add_reward(); });
      });
    });
    if (widest_ > usual_rational_bits) {
      notes_.push_back(fmt::format("some numbers take {} bits: Storm reads them, but PRISM only {}",
                                   widest_, usual_rational_bits));
    }
    members_.insert(members_.begin(), {"index.json", index_.str()});
    write_tar(out, members_);
    return std::move(notes_);
  }

 private:
  static bool is_action_name(std::string_view name) { return !name.empty() && is_utf8(name); }

  void add(std::string name, std::string bytes) {
    members_.push_back({std::move(name), std::move(bytes)});
  }

  /// Adds an array of the model's numbers, all as wide as the widest, and writes its type.
  void add_rationals(std::string name, const std::vector<NumberId>& ids) {
    std::size_t bits = usual_rational_bits;
    for (const NumberId id : ids) bits = std::max(bits, rational_bits(table_.numbers[id]));
    if (ids.size() > max_unpacked_size / (bits / 8))
      refuse<LimitError>(
          "UMB makes every number as wide as the widest, which passes the limit of {} bytes",
          max_unpacked_size);
    widest_ = std::max(widest_, bits);
    std::vector<std::string> encoded(table_.numbers.size());
    std::string bytes;
    for (const NumberId id : ids) {
      if (encoded[id].empty()) {
        encoded[id] = packed_integer(numerator(table_.numbers[id]), bits / 16) +
                      packed_integer(denominator(table_.numbers[id]), bits / 16);
      }
      bytes += encoded[id];
    }
    add(std::move(name), std::move(bytes));
    write_type("rational", bits);
  }

  void write_type(std::string_view name, std::size_t bits) {
    json_.object(one_line, [&] {
      json_.key("type").value(name);
      json_.key("size").value(bits);
    });
  }

  void write_annotation(std::string_view id, std::string_view alias, std::string_view entity,
                        const auto& write_its_type) {
    json_.key(id).object(one_line, [&] {
      json_.key("alias").value(alias);
      json_.key("applies-to").array(one_line, [&] { json_.value(entity); });
      json_.key("type");
      write_its_type();
    });
  }

  void add_transitions() {
    std::vector<State> targets;
    std::vector<NumberId> probabilities;
    for (const auto [next, probability] : table_.entries) {
      targets.push_back(next);
      probabilities.push_back(probability);
    }
    json_.key("time").value("discrete");
    json_.key("#players").value(1U);
    json_.key("#states").value(file_.model.state_count());
    json_.key("#choices").value(file_.model.choice_count());
    json_.key("#branches").value(targets.size());
    json_.key("#branch-actions").value(0U);
    json_.key("#observations").value(0U);
    add("state-to-choices.bin", packed_integers(file_.model.shape().first_choice, 8));
    add("choice-to-branches.bin", packed_integers(table_.first_entry, 8));
    add("branch-to-target.bin", packed_integers(targets, 8));
    json_.key("branch-probability-type");
    add_rationals("branch-to-probability.bin", probabilities);
  }

  void add_actions() {
    std::string joined;
    std::vector<std::uint64_t> starts{0};
    for (const std::string& name : file_.model.shape().action_names) {
      if (is_action_name(name)) joined += name;
      starts.push_back(joined.size());
    }
    json_.key("#choice-actions").value(file_.model.shape().action_names.size());
    add("actions/choices/values.bin", packed_integers(file_.model.shape().actions, 4));
    add("actions/choices/string-mapping.bin", packed_integers(starts, 8));
    add("actions/choices/strings.bin", std::move(joined));
  }

  /// The starts are no label in the file.
  void add_starts() {
    const std::vector<State> starts = std::move(labels_.extract("init").mapped());
    json_.key("#initial-states").value(starts.size());
    add("state-is-initial.bin", bit_set(starts, file_.model.state_count()));
  }

  /// An identifier names a folder and allows few characters, so labels are numbered.
  void add_labels() {
    for (std::size_t count = 0; const auto& [name, states] : labels_) {
      const std::string id = fmt::format("label-{}", ++count);
      write_annotation(id, name, "states", [&] { write_type("bool", 1); });
      add(fmt::format("annotations/aps/{}/states/values.bin", id),
          bit_set(states, file_.model.state_count()));
    }
  }

  /// It goes on the choices, since PRISM ignores an MDP's rewards on branches.
  void add_reward() {
    const std::string name = file_.reward_name.empty() ? "reward" : file_.reward_name;
    note_renamed_reward(file_, name, notes_);
    write_annotation("reward", name, "choices", [&] {
      add_rationals("annotations/rewards/reward/choices/values.bin", table_.rewards);
    });
    if (std::ranges::any_of(table_.rewards, [&](NumberId id) { return table_.numbers[id] < 0; }))
      notes_.emplace_back(
          "some rewards are negative: Storm reads them, but PRISM takes them for 0");
  }

  const ModelFile& file_;
  const ExactRows& table_;
  Labels labels_ = labels_with_start_and_ends(file_);
  std::ostringstream index_;
  JsonWriter json_{index_};
  std::vector<ArchiveMember> members_;
  std::size_t widest_ = 0;
  std::vector<std::string> notes_;
};

}  // namespace
}  // namespace exactmdp::umb

namespace exactmdp {

std::vector<std::string> write_umb_model(std::ostream& out, const ModelFile& file) {
  const DefaultFloatEnvironment environment;
  return umb::Writer(file).write(out);
}

}  // namespace exactmdp
