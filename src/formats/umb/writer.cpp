#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "exactmdp/errors.hpp"
#include "exactmdp/formats/detail/umb.hpp"
#include "formats/archive/archive.hpp"
#include "formats/losses.hpp"
#include "formats/reading.hpp"

namespace exactmdp::umb {
namespace {

using Json = nlohmann::ordered_json;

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
  explicit Writer(const ModelFile& file) : file_(file), table_(file.model.table()) {}

  std::vector<std::string> write(std::ostream& out) && {
    note_lost_question(file_, "UMB", notes_);
    note_lost_names(file_.model, "UMB", is_action_name, notes_);
    note_unweighted_starts(file_.model, "UMB", notes_);
    add_transitions();
    add_actions();
    add_labels();
    add_reward();
    if (widest_ > usual_rational_bits) {
      notes_.push_back(fmt::format("some numbers take {} bits: Storm reads them, but PRISM only {}",
                                   widest_, usual_rational_bits));
    }
    const Json index{{"format-version", 1},
                     {"format-revision", 0},
                     {"file-data", {{"tool", "exactmdp"}}},
                     {"transition-system", system_},
                     {"annotations", annotations_}};
    members_.insert(members_.begin(), {"index.json", index.dump(2) + '\n'});
    write_tar(out, members_);
    return std::move(notes_);
  }

 private:
  static bool is_action_name(std::string_view name) { return !name.empty() && is_utf8(name); }

  void add(std::string name, std::string bytes) {
    members_.push_back({std::move(name), std::move(bytes)});
  }

  /// Adds an array of the model's numbers, all as wide as the widest, and returns its type.
  Json add_rationals(std::string name, const std::vector<NumberId>& ids) {
    std::size_t bits = usual_rational_bits;
    for (const NumberId id : ids) bits = std::max(bits, rational_bits(table_.numbers[id]));
    if (ids.size() > max_unpacked_size / (bits / 8)) {
      throw LimitError(fmt::format(
          "UMB makes every number as wide as the widest, which passes the limit of {} bytes",
          max_unpacked_size));
    }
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
    return {{"type", "rational"}, {"size", bits}};
  }

  void add_transitions() {
    std::vector<State> targets;
    std::vector<NumberId> probabilities;
    for (const auto [next, probability] : table_.entries) {
      targets.push_back(next);
      probabilities.push_back(probability);
    }
    system_ = {{"time", "discrete"},
               {"#players", 1},
               {"#states", file_.model.state_count()},
               {"#choices", file_.model.choice_count()},
               {"#branches", targets.size()},
               {"#branch-actions", 0},
               {"#observations", 0}};
    add("state-to-choices.bin", packed_integers(table_.first_choice, 8));
    add("choice-to-branches.bin", packed_integers(table_.first_entry, 8));
    add("branch-to-target.bin", packed_integers(targets, 8));
    system_["branch-probability-type"] = add_rationals("branch-to-probability.bin", probabilities);
  }

  void add_actions() {
    std::string joined;
    std::vector<std::uint64_t> starts{0};
    for (const std::string& name : table_.action_names) {
      if (is_action_name(name)) joined += name;
      starts.push_back(joined.size());
    }
    system_["#choice-actions"] = table_.action_names.size();
    add("actions/choices/values.bin", packed_integers(table_.actions, 4));
    add("actions/choices/string-mapping.bin", packed_integers(starts, 8));
    add("actions/choices/strings.bin", std::move(joined));
  }

  /// An identifier names a folder and allows few characters, so labels are numbered.
  void add_labels() {
    std::size_t count = 0;
    for (const auto& [name, states] : labels_with_start_and_ends(file_)) {
      std::string bits = bit_set(states, file_.model.state_count());
      if (name == "init") {
        system_["#initial-states"] = states.size();
        add("state-is-initial.bin", std::move(bits));
        continue;
      }
      const std::string id = fmt::format("label-{}", ++count);
      annotations_["aps"][id] = {{"alias", name},
                                 {"applies-to", Json::array({"states"})},
                                 {"type", {{"type", "bool"}, {"size", 1}}}};
      add(fmt::format("annotations/aps/{}/states/values.bin", id), std::move(bits));
    }
  }

  /// It goes on the choices, since PRISM ignores an MDP's rewards on branches.
  void add_reward() {
    const Json type =
        add_rationals("annotations/rewards/reward/choices/values.bin", table_.rewards);
    if (file_.reward_name.empty()) notes_.emplace_back(R"(the reward is now called "reward")");
    annotations_["rewards"]["reward"] = {
        {"alias", file_.reward_name.empty() ? "reward" : file_.reward_name},
        {"applies-to", Json::array({"choices"})},
        {"type", type}};
  }

  const ModelFile& file_;
  const ModelTable& table_;
  Json system_;
  Json annotations_;
  std::vector<ArchiveMember> members_;
  std::size_t widest_ = 0;
  std::vector<std::string> notes_;
};

}  // namespace
}  // namespace exactmdp::umb

namespace exactmdp {

std::vector<std::string> write_umb_model(std::ostream& out, const ModelFile& file) {
  return umb::Writer(file).write(out);
}

}  // namespace exactmdp
