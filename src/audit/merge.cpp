#include "audit/merge.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "exactmdp/audit/report.hpp"

namespace exactmdp {
namespace {

std::optional<Fault> shown_by(const Symptom& host, const std::string& title) {
  const std::vector<Fault>& faults = host.shrunk.faults;
  const auto found = std::ranges::find(faults, title, title_of);
  return found == faults.end() ? std::nullopt : std::optional(*found);
}

/// Each saved model keeps its own finding, and so does a known one that has grown, whose hint says why.
bool may_join(const Counterexample& guest, const Counterexample& host) {
  const bool is_of_other_file =
      guest.files && (!host.files || host.files->model != guest.files->model);
  return guest.known == host.known && !is_of_other_file &&
         (guest.hint.empty() || guest.hint == host.hint);
}

void join(Symptom& host, Symptom guest) {
  Counterexample& found = host.shrunk.found;
  const Counterexample& other = guest.shrunk.found;
  std::vector<FurtherFault> joining = other.further;
  joining.insert(joining.begin(),
                 {.title = title_of(other.fault), .models = other.models, .extent = other.extent});
  for (FurtherFault& further : joining) {
    further.fault = shown_by(host, further.title);
    found.further.push_back(std::move(further));
  }
  found.unwatched_models = std::max(found.unwatched_models, other.unwatched_models);
  host.models.merge(guest.models);
}

/// Joins each symptom to the first other one for which `belongs(guest, host)` holds. Later ones go first.
void join_where(std::vector<Symptom>& symptoms, const auto& belongs) {
  for (auto guest = symptoms.end(); guest != symptoms.begin();) {
    --guest;
    const auto host = std::ranges::find_if(symptoms, [&](const Symptom& other) {
      return &other != &*guest && may_join(guest->shrunk.found, other.shrunk.found) &&
             belongs(*guest, other);
    });
    if (host == symptoms.end()) continue;
    join(*host, std::move(*guest));
    if (host > guest) std::iter_swap(host, guest);  // The finding stands where it first showed.
    guest = symptoms.erase(std::max(host, guest));
  }
}

}  // namespace

std::vector<Counterexample> merged_findings(std::vector<Symptom> symptoms, bool have_one_cause,
                                            Examiner& examiner, const AuditOptions& options) {
  join_where(symptoms, [&](const Symptom& guest, const Symptom& host) {
    const Counterexample& a = guest.shrunk.found;
    const Counterexample& b = host.shrunk.found;
    return a.posed.inputs && a.fault.reply && b.fault.reply &&
           (have_one_cause || a.posed.model == b.posed.model);
  });
  // Each of these takes a round of shrinking.
  std::map<std::string, std::optional<std::string>> final_titles;
  join_where(symptoms, [&](const Symptom& guest, const Symptom& host) {
    const Fault& fault = guest.shrunk.found.fault;
    const Fault& other = host.shrunk.found.fault;
    if (!guest.shrunk.last || fault.kind != other.kind || fault.part != other.part) return false;
    const auto [final_title, is_first] = final_titles.try_emplace(title_of(fault));
    if (is_first)
      final_title->second = title_when_fully_shrunk(*guest.shrunk.last, examiner, options);
    return final_title->second == title_of(other);
  });
  join_where(symptoms, [](const Symptom& guest, const Symptom& host) {
    return shown_by(host, title_of(guest.shrunk.found.fault)) &&
           host.shrunk.found.posed.outcomes.size() <= guest.shrunk.found.posed.outcomes.size();
  });
  std::vector<Counterexample> findings;
  findings.reserve(symptoms.size());
  for (Symptom& symptom : symptoms) {
    findings.push_back(std::move(symptom.shrunk.found));
    findings.back().models = static_cast<std::uint32_t>(symptom.models.size());
  }
  return findings;
}

}  // namespace exactmdp
