/// \file
/// From a reply to its faults, each with the inequality that it breaks and a page of the book.
///
/// Both functions throw SolverError if the reply does not fit the model.
#pragma once

#include "audit/examiner.hpp"

namespace exactmdp {

/// For a whole solver, by the judge.
ExamResult grade_solver(const Exam& exam, const SolverReply& reply);

/// For one step. The laws of a backup take further replies, which `ask` gets.
ExamResult grade_step(const Exam& exam, const SolverReply& reply,
                      const std::function<SolverReply(const PosedModel&)>& ask);

}  // namespace exactmdp
