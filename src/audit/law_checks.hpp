/// \file
/// The laws of the Bellman operators, on someone else's backup F. They need no right answer: they
/// compare F at the posed values V with F at a few other vectors U, which depend only on V and the model.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "audit/step_checks.hpp"

namespace exactmdp {

/// A law at the vector U that came nearest to breaking it, or broke it most.
struct LawCheck {
  Law law;
  StepCheck check;
};

/// Gives the values with which the backup answers.
using BackupProbe = std::function<GivenValues(const PosedModel&)>;

/// Checks each of the laws, given the backup's answer for the posed values. The shift is left out
/// if the model has a terminal state, whose value stays 0.
std::vector<LawCheck> check_laws(std::span<const Law> laws, const PosedModel& posed,
                                 const GivenValues& answer, const AuditTerms& terms,
                                 const BackupProbe& probe);

/// The visible entries of a vector, for people.
std::string listed_values(const Model& model, const GivenValues& values);

}  // namespace exactmdp
