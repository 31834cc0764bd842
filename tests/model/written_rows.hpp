/// \file
/// Written rows at the edges of the rules of repair, in each of the ways in which they are stored.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/model/model.hpp"
#include "tests/support/dice.hpp"

namespace exactmdp::test {

using Texts = std::vector<std::string>;

/// Keeps the texts, or only their doubles. With `by_id` the list is in the opposite order.
inline WrittenColumn column_of_texts(Texts texts, bool as_floats, bool by_id = false) {
  WrittenColumn column;
  if (by_id) std::ranges::reverse(texts);
  NumberList list;
  for (const std::string& text : texts) {
    if (by_id) column.ids.push_back(texts.size() - 1 - list.size());
    as_floats ? list.doubles.push_back(nearest<double>(parse_number(text))) : void(list.add(text));
  }
  column.numbers = std::make_shared<const NumberList>(std::move(list));
  return column;
}

/// Entry i of each row leads to state i.
inline WrittenRows written_rows(const std::vector<Texts>& table, RowRepair repair,
                                bool as_floats = false, bool by_id = false) {
  WrittenRows rows{.repair = repair};
  Texts all;
  for (const Texts& row : table) {
    for (State next = 0; next < row.size(); ++next) rows.next.push_back(next);
    all.insert(all.end(), row.begin(), row.end());
    rows.first_entry.push_back(all.size());
  }
  rows.probabilities = column_of_texts(all, as_floats, by_id);
  return rows;
}

/// State 0 has the rows as its choices. The model lacks the other states, which no check here visits.
/// A refusal names the choice.
inline Model model_of(WrittenRows rows) {
  ModelShape shape{.first_choice = {0, rows.choice_count()},
                   .actions = std::vector<std::uint32_t>(rows.choice_count()),
                   .terminal = {false},
                   .action_names = {""}};
  const auto refuse = [](Choice choice, const std::string& cause) {
    throw InputError(fmt::format("choice {}: {}", choice, cause));
  };
  return {std::make_shared<const ModelShape>(shape), rows_of(std::move(rows), refuse), 1,
          Objective::max};
}

inline const std::vector<Texts>& distributions() {
  static const std::vector<Texts> rows{
      {"1"},
      {"0.1", "0", "0.9"},
      {"0.25", "0.75"},
      {"1/3", "0/5", "1/2", "1/6"},
      {"1/4", "0.75"},
      {"1/4294967311", "1/4294967357", "18446744357177393159/18446744365767328027"},
      {"0.1000000000000000000000000000000000001", "0", "0.8999999999999999999999999999999999999"},
      {"0.3333333333333333", "0.6666666666666667"},
      {"0.000000000000001", "0.999999999999999"}};
  return rows;
}

inline const std::vector<Texts>& edge_rows() {
  static const std::vector<Texts> rows{
      {"0", "0.0"},
      {"1", "1e-400"},
      {"1", "1e-200"},
      {"1", "1e-36"},
      {"1", "1e-37"},
      {"1", "1e-16"},
      {"1", "1"},
      {"1", "1", "1", "0"},
      {"2", "1e-320"},
      {"3", "7"},

      {"-1"},
      {"0.999999999999999"},
      {"1e300", "1e-300"},
      {"341.28236692093846346", "0"},  // In units of 1e-36 it is near 1, modulo 2^128.
      {"1e-310", "3e-310"},
      {"1e-5", "3e-320"},
      {"1e-200", "3e-320"},
      {"1e308", "1.5e308", "1"},
      {"0.9", "0.1", "-2.7e-17"},
      {"0.9", "0.1", "-8.8e-16"},
      {"0.9", "0.1", "-8.8817841970012524e-16"},  // Its double is the largest noise.

      {"1e-20", "-1e-20"},
      {"1e-17", "3e-17", "-2e-17"},
      {"0.9", "0.1000000000000008", "-8e-16"},
      {"0.25000000000000000001", "0.75"},
      {"1.5", "-0.5"},
      {"-5", "1", "1", "1", "1", "1", "1"},
      {"0.5", "0.75", "-0.25"},
      {"1/2", "1/3"},
      // It sums to 1 if its common denominator is taken modulo 2^64.
      {"1/4294967299", "1/4294967296", "8589934589/12884901888"},

      {"1/2", "1/2", "1e-20"},
      {"1/3", "0.6666666666666666"},
      {"0.250000000000001", "0.749999999999999", "0.0"},
      {"0.250000000000001", "0.75"},
      {"0.000001000000000999", "0.999999"},
      {"0.0000010000000009", "0.0000010000000009", "0.999997999999999"},
      {"0.200000000000001", "0.200000000000001", "0.200000000000001", "0.399999999999999"},
      {"0.5", "0.500000014"},
      {"0.5", "0.50000001490116119385"},  // Its double has the largest error of a long sum.

      {"0.5", "0.499999"},
      {"0.5", "0.5000011"},
      {"0.5", "0.49999"},
      {"0.500005", "0.500005001"},
      {"0.333333", "0.333333", "0.333333"},
      {"0.3333333432674408", "0.3333333432674408", "0.3333333432674408"},
      {"0.5", "0.50000100000000000000000001"}};
  return rows;
}

/// Random shares, printed to a few digits, of which the last may be off.
inline Texts draw_printed_row(Dice& dice) {
  std::vector<double> weights(dice.pick({2, 3, 9}));
  double sum = 0;
  for (double& weight : weights)
    sum += weight = static_cast<double>(1 + dice.below(999)) * dice.pick({1.0, 1.0, 1e-3});
  const int digits = dice.pick({5, 6, 6, 7, 12, 16, 17, 22});
  const char* format = dice.pick({"{:.{}f}", "{:.{}g}"});
  weights[0] += sum * dice.pick({0, 0, 1, -1, 3}) * std::pow(10, -digits);
  Texts row;
  for (const double weight : weights)
    row.push_back(fmt::format(fmt::runtime(format), weight / sum, digits));
  return row;
}

inline Texts draw_row(Dice& dice) {
  if (dice.one_in(3)) return draw_printed_row(dice);
  const std::vector<Texts>& rows = dice.one_in(2) ? distributions() : edge_rows();
  return rows[dice.below(rows.size())];
}

/// Rewards that may cancel each other, exactly or in doubles alone.
inline WrittenColumn draw_rewards(Dice& dice, std::size_t count) {
  Texts texts;
  while (texts.size() < count) {
    texts.push_back(
        !texts.empty() && dice.one_in(2)
            ? texts.back()
            : dice.pick({"0", "0", "0.1", "-0.1", "0.1000000000000000000001", "-0.3", "0.9"}));
  }
  return column_of_texts(texts, dice.one_in(3), dice.one_in(2));
}

inline WrittenRows draw_written_rows(Dice& dice) {
  using enum RowRepair;
  std::vector<Texts> table(1 + dice.below(3));
  for (Texts& row : table) row = draw_row(dice);
  WrittenRows rows = written_rows(
      table, dice.pick({strict, decimal, decimal, float32, normalize, normalize, normalize}),
      dice.one_in(3), dice.one_in(3));
  if (dice.one_in(2)) {
    rows.outcome_rewards = draw_rewards(dice, rows.next.size());
  } else if (dice.one_in(2)) {
    for (std::uint32_t row = 0; row < table.size(); ++row)
      rows.shared_row.insert(rows.shared_row.end(), 1 + dice.below(2), row);
  }
  if (dice.one_in(2)) rows.rewards = draw_rewards(dice, rows.choice_count());
  if (dice.one_in(4)) rows.earlier_adjustments = {1, power(10, -9)};
  return rows;
}

}  // namespace exactmdp::test
