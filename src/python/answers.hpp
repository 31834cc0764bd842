/// \file
/// Answers as Python holds them.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "exactmdp/audit/cases.hpp"
#include "exactmdp/judge/judge.hpp"
#include "python/conversions.hpp"

namespace exactmdp::python {

/// The first four are None, or a `Part` of _answers.py, in which None is an entry that was left out.
struct GivenAnswer {
  py::object values = py::none();  ///< Its entries are numbers. One number alone is a gain.
  py::object policy = py::none();  ///< Its entries are actions, or rows or dicts of probabilities.
  py::object policies = py::none();  ///< A list of such policies.
  py::object q_values = py::none();  ///< Its entries are rows or dicts of numbers.
  py::object error_bound = py::none();
  py::object policy_loss_bound = py::none();
};

/// Reads the parts entry by entry.
Answer to_answer(const PosedModel& posed, const GivenAnswer& given,
                 JudgedStates states = JudgedStates::all);

/// The same parts without the claims, if all are arrays that fit the model. Otherwise to_answer()
/// reads them, or says why it cannot.
std::optional<Answer> answer_of_arrays(const PosedModel& posed, const GivenAnswer& given);

/// Notes the actions whose Q-values were passed over in the states that lack them.
void note_lacking_actions(Answer& answer, const std::set<std::string>& names);

}  // namespace exactmdp::python
