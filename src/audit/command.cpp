#include <algorithm>
#include <csignal>
#include <cstring>
#include <sstream>
#include <utility>

#include <fmt/format.h>
#include <sys/wait.h>

#include "audit/process.hpp"
#include "exactmdp/audit/audit.hpp"
#include "exactmdp/audit/detail/process_end.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/formats/answer.hpp"
#include "exactmdp/formats/detail/remarks.hpp"
#include "exactmdp/support/detail/float_environment.hpp"

namespace exactmdp {
namespace {

/// Far more than an exact solution of the largest model takes, certificate included.
constexpr std::size_t max_answer_bytes = std::size_t{4} << 20;

std::size_t first_visible(const std::string& text) {
  return text.find_first_not_of(" \t\r\n");
}

/// An answer has one line, so the place in a reader's message would make all causes alike.
std::string cause_of_refusal(std::string_view message) {
  constexpr std::string_view place = "line 1: ";
  return gist_of(message.substr(message.starts_with(place) ? place.size() : 0));
}

std::optional<std::string> reason_to_decline(const std::string& reply) {
  std::istringstream in(reply);
  const auto remarks = read_json_remarks(in);
  const auto reason = remarks.find("unsupported");
  if (reason == remarks.end() || reason->second == "false") return std::nullopt;
  return reason->second;
}

bool read_stop(const std::string& reply) {
  std::istringstream in(reply);
  const std::string stop = read_json_remarks(in)["stop"];
  if (stop == "true" || stop == "false") return stop == "true";
  throw InputError(R"(a stopping rule answers {"stop": true} or {"stop": false})");
}

Answer read_parts(const std::string& reply, const PosedModel& posed, AnswerParts parts) {
  std::istringstream in(reply);
  return read_json_answer(in, posed.model,
                          {.question = posed.question,
                           .parts = parts,
                           .states = posed.inputs ? JudgedStates::all : posed.states});
}

/// Values steer the search even if the policy alone is judged. Unreadable ones are then no fault.
std::optional<std::vector<GivenValue>> unjudged_values(const std::string& reply,
                                                       const PosedModel& posed) {
  try {
    return read_parts(reply, posed, AnswerParts::values).values;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

SolverReply read_reply(const std::string& reply, const PosedModel& posed) {
  if (posed.inputs && posed.inputs->step == Step::stopping) return {.stop = read_stop(reply)};
  Answer answer = read_parts(reply, posed, posed.parts);
  if (posed.parts == AnswerParts::policy && !posed.inputs)
    answer.values = unjudged_values(reply, posed);
  return {std::move(answer)};
}

/// Speaks the protocol: one model a line in, one answer a line out.
class CommandDriver : public Respondent {
 public:
  explicit CommandDriver(std::vector<std::string> command) : command_(std::move(command)) {}

  SolverReply reply_to(const PosedModel& posed, Seconds timeout,
                       const std::function<void()>& while_waiting) override {
    const DefaultFloatEnvironment environment;
    const std::string line = line_for(posed, timeout, while_waiting);
    std::optional<std::string> reason;
    SolverReply reply;
    try {
      reason = reason_to_decline(line);
      if (!reason) reply = read_reply(line, posed);
    } catch (const std::runtime_error& error) {
      fail(FaultKind::bad_output,
           fmt::format("the command wrote {}\nwhich is no answer: {}", quote(line), error.what()),
           cause_of_refusal(error.what()));
    }
    refuse_further_output();
    if (reason) throw Unsupported(*reason);
    return reply;
  }

  void start_afresh() override { process_.reset(); }

 private:
  std::string line_for(const PosedModel& posed, Seconds timeout,
                       const std::function<void()>& while_waiting) {
    const std::string question = to_json_line(posed);
    if (process_) {
      process_->exchange(std::chrono::milliseconds(0));
      refuse_further_output();
      if (const auto reply = converse(question, timeout, while_waiting)) return *reply;
      // A command may stop after any answer. It has crashed only if it took this model and failed.
      if (process_->status() != 0 && !process_->has_unread_input()) fail_on_end();
    }
    process_.emplace(command_);
    const std::optional<std::string> reply = converse(question, timeout, while_waiting);
    if (!reply) fail_on_end();
    return *reply;
  }

  /// The next line that is not blank, or nothing if the command ends without one.
  std::optional<std::string> converse(const std::string& question, Seconds timeout,
                                      const std::function<void()>& while_waiting) {
    const auto start = std::chrono::steady_clock::now();
    process_->errors().clear();
    process_->send(question);
    for (std::string& output = process_->output();; while_waiting()) {
      process_->exchange(std::chrono::milliseconds(50));
      const std::size_t first = first_visible(output);
      const std::size_t end = output.find('\n', first);
      if (end != std::string::npos || process_->status()) {
        if (first == std::string::npos) return std::nullopt;
        std::string line = output.substr(first, end - first);
        output.erase(0, end);
        return line;
      }
      if (output.size() > max_answer_bytes) {
        fail(FaultKind::bad_output,
             fmt::format("the command wrote more than {} MiB without ending an answer",
                         max_answer_bytes >> 20),
             "endless line");
      }
      if (std::chrono::steady_clock::now() - start > timeout) {
        fail(FaultKind::timeout,
             fmt::format("the command gave no answer within {:g} s\n"
                         "(it must read one line, then write one line and flush it)",
                         timeout.count()));
      }
    }
  }

  /// A second line would be taken for the answer to the next model.
  void refuse_further_output() {
    std::string& output = process_->output();
    const std::size_t first = first_visible(output);
    if (first != std::string::npos) {
      fail(FaultKind::bad_output,
           fmt::format("after an answer the command also wrote {}\n"
                       "(anything but answers belongs on standard error)",
                       quote(output.substr(first, output.find('\n', first) - first))),
           "second line");
    }
    output.clear();
  }

  [[noreturn]] void fail_on_end() {
    const int status = *process_->status();
    fail(FaultKind::crash, fmt::format("the command {} without an answer", describe_end(status)),
         cause_of_end(status, process_->errors()));
  }

  /// The process is in no known state after a failure, so the next model gets a new one.
  [[noreturn]] void fail(FaultKind kind, std::string message, const std::string& cause = {}) {
    if (!process_->errors().empty()) {
      message += "\nIts standard error ended with:\n" + process_->errors();
    }
    process_.reset();
    std::ranges::replace(message, '\0', '?');  // what() would end there.
    throw SolverError(kind, message, cause);
  }

  std::vector<std::string> command_;
  std::optional<Process> process_;
};

}  // namespace

std::string describe_end(int status) {
  if (WIFEXITED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  return fmt::format("was killed by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

std::string cause_of_end(int status, std::string_view errors) {
  errors = errors.substr(0, errors.find_last_not_of(" \t\r\n") + 1);
  const bool is_unannounced = WIFSIGNALED(status) && WTERMSIG(status) != SIGABRT;
  std::string gist = is_unannounced ? "" : gist_of(errors.substr(errors.rfind('\n') + 1));
  if (!gist.empty()) return gist;
  return WIFEXITED(status) ? fmt::format("status {}", WEXITSTATUS(status))
                           : fmt::format("signal {}", WTERMSIG(status));
}

AuditReport audit_program(const std::vector<std::string>& command, const AuditOptions& options) {
  CommandDriver driver(command);
  return run_audit(driver, options);
}

}  // namespace exactmdp
