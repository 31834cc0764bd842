#include "exactmdp/formats/detail/model_source.hpp"
#include "formats/cassandra/document.hpp"
#include "formats/other_tools.hpp"

namespace exactmdp::cassandra {
namespace {

std::vector<WrittenNumber> numbers_in(const SparseRow& row) {
  std::vector<WrittenNumber> written;
  for (const auto& [column, number] : row) written.push_back(*number);
  return written;
}

/// Expands a document into the outcomes of its MDP.
class Expansion {
 public:
  Expansion(const Document& file, const ReadOptions& options) : file_(file), options_(options) {}

  ModelSource run() && {
    require_affordable();
    for (Index state = 0; state < file_.states.size; ++state)
      source_.builder.declare_state(file_.states.name(state));
    for_each_pair([this](Index action, Index state) { add_row(action, state); });
    add_starts();
    return std::move(source_);
  }

 private:
  void for_each_pair(const auto& visit) const {
    for (Index state = 0; state < file_.states.size; ++state) {
      for (Index action = 0; action < file_.actions.size; ++action) visit(action, state);
    }
  }

  [[nodiscard]] std::string describe_pair(Index action, Index state) const {
    return describe_choice(file_.states.name(state), file_.actions.name(action));
  }

  void require_row(bool has_row, Index action, Index state) const {
    if (has_row || options_.drop_zero_rows || terminal_.contains(file_.states.name(state))) return;
    refuse(
        "{}: T gives it no successor; such a row of zeros often means that the action is not "
        "available, and {} reads it so",
        describe_pair(action, state), spelt_flag("drop-zero-rows"));
  }

  void require_affordable() const {
    std::uint64_t cells = 0;
    for_each_pair([&](Index action, Index state) {
      const std::uint64_t cost = file_.transitions.cost(action, state);
      require_row(cost > 0, action, state);
      require_within_limit(cells += cost, "transitions");
    });
    if (!file_.rewards.depends_on_observation()) return;
    cells = 0;
    for_each_pair([&](Index action, Index state) {
      for (const auto& [next, probability] : file_.transitions.row(action, state))
        cells += file_.observation_rows.cost(action, next);
      require_within_limit(cells, "reward terms");
    });
  }

  void add_starts() {
    if (file_.start.empty()) {
      // A POMDP that does not say starts in all states alike.
      for (Index state = 0; file_.observations.size > 0 && state < file_.states.size; ++state)
        source_.starts.emplace_back(file_.states.name(state), fraction(1, file_.states.size));
      return;
    }
    try {
      const std::vector<Rational> meant = repair_row(numbers_in(file_.start), repair_);
      for (std::size_t i = 0; const auto& [state, written] : file_.start)
        source_.starts.emplace_back(file_.states.name(state), meant[i++]);
    } catch (const InputError& error) {
      // No value depends on the start, so the model is still of use.
      source_.notes.push_back(fmt::format("the start is not used, since {}", error.what()));
    }
  }

  void add_row(Index action, Index state) {
    const SparseRow row = file_.transitions.row(action, state);
    require_row(!row.empty(), action, state);
    Outcome outcome{.state = file_.states.name(state),
                    .action = file_.actions.name(action),
                    .place = file_.transitions.line(action, state)};
    for (const auto& [next, probability] : row) {
      outcome.next = file_.states.name(next);
      outcome.probability = *probability;
      const MeanReward reward = mean_reward(action, state, next);
      outcome.reward = reward.meant;
      source_.builder.add(outcome);
      if (reward.excess != 0)
        source_.builder.add_unrepaired_excess(probability->value * reward.excess);
    }
  }

  struct MeanReward {
    Rational meant;
    Rational excess;  // How much more it is with the row of O as it was written.
  };

  /// The sum over o of O(a, t, o) R(a, s, t, o).
  MeanReward mean_reward(Index action, Index state, Index next) {
    if (!file_.rewards.depends_on_observation())
      return {file_.rewards.at({action, state, next, every})};
    const SparseRow row = file_.observation_rows.row(action, next);
    const std::vector<WrittenNumber> written = numbers_in(row);
    const auto place = [&] {
      const Place line = file_.observation_rows.line(action, next);
      return fmt::format("{}O at {}", line == 0 ? "" : fmt::format("line {}: ", line),
                         describe_pair(action, next));
    };
    const std::vector<Rational> meant =
        with_context(place, [&] { return repair_row(written, repair_); });
    // A row of O serves many transitions, and counts once.
    if (counted_rows_.emplace(action, next).second)
      source_.builder.earlier_adjustments().record(written, meant);
    MeanReward mean;
    for (std::size_t i = 0; const auto& [observation, probability] : row) {
      const Rational reward = file_.rewards.at({action, state, next, observation});
      mean.meant += meant[i] * reward;
      mean.excess += (probability->value - meant[i++]) * reward;
    }
    return mean;
  }

  const Document& file_;
  const ReadOptions& options_;
  std::set<std::string> terminal_{options_.terminal.begin(), options_.terminal.end()};
  RowRepair repair_ = chosen_repair(RowRepair::cassandra, options_.strict, options_.normalize);
  ModelSource source_{
      .discount = file_.discount, .objective = file_.objective, .repair = RowRepair::cassandra};
  std::set<std::pair<Index, Index>> counted_rows_;  // Of O.
};

}  // namespace
}  // namespace exactmdp::cassandra

exactmdp::ModelFile exactmdp::read_cassandra_model(std::istream& in, const ReadOptions& options) {
  const DefaultFloatEnvironment environment;
  const cassandra::Document document(in);
  ModelFile file = finish_model(cassandra::Expansion(document, options).run(), options);
  file.is_underlying_mdp = document.observations.size > 0;
  if (file.is_underlying_mdp)
    file.notes.emplace_back("this POMDP is read as its underlying MDP, in which the state is seen");
  return file;
}
