#include <algorithm>
#include <cstring>
#include <sstream>
#include <utility>

#include <fmt/format.h>
#include <sys/wait.h>

#include "audit/process.hpp"
#include "exactmdp/audit/audit.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/formats/answer.hpp"

namespace exactmdp {
namespace {

/// Far more than an exact solution of the largest model takes, certificate included.
constexpr std::size_t max_answer_bytes = std::size_t{4} << 20;

std::size_t first_visible(const std::string& text) {
  return text.find_first_not_of(" \t\r\n");
}

std::string describe_end(int status) {
  if (WIFEXITED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  return fmt::format("was killed by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

/// Speaks the protocol: one model a line in, one answer a line out.
class CommandDriver : public Driver {
 public:
  CommandDriver(std::vector<std::string> command, AnswerParts parts)
      : command_(std::move(command)), parts_(parts) {}

  Answer ask(const PosedModel& posed, Seconds timeout,
             const std::function<void()>& while_waiting) override {
    const std::string question = to_json_line(posed);
    if (process_) {
      process_->exchange(std::chrono::milliseconds(0));
      refuse_further_output();
      if (const auto reply = converse(question, timeout, while_waiting)) return read(*reply, posed);
      // A command may stop after any answer. It has crashed only if it took this model and failed.
      if (process_->status() != 0 && !process_->has_unread_input()) fail_on_end();
    }
    process_.emplace(command_);
    const std::optional<std::string> reply = converse(question, timeout, while_waiting);
    if (!reply) fail_on_end();
    return read(*reply, posed);
  }

  void start_afresh() override { process_.reset(); }

 private:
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
        fail(FaultKind::bad_output, fmt::format("the command wrote more than {} MiB without ending "
                                                "an answer",
                                                max_answer_bytes >> 20));
      }
      if (std::chrono::steady_clock::now() - start > timeout) {
        fail(FaultKind::timeout,
             fmt::format("the command gave no answer within {:g} s\n"
                         "(it must read one line, then write one line and flush it)",
                         timeout.count()));
      }
    }
  }

  Answer read(const std::string& reply, const PosedModel& posed) {
    std::istringstream in(reply);
    Answer answer;
    try {
      answer = read_json_answer(in, posed.model, {.parts = parts_});
    } catch (const std::runtime_error& error) {
      fail(FaultKind::bad_output,
           fmt::format("the command wrote {}\nwhich is no answer: {}", quote(reply), error.what()));
    }
    refuse_further_output();
    return answer;
  }

  /// A second line would be taken for the answer to the next model.
  void refuse_further_output() {
    std::string& output = process_->output();
    const std::size_t first = first_visible(output);
    if (first != std::string::npos) {
      fail(FaultKind::bad_output,
           fmt::format("after an answer the command also wrote {}\n"
                       "(anything but answers belongs on standard error)",
                       quote(output.substr(first, output.find('\n', first) - first))));
    }
    output.clear();
  }

  [[noreturn]] void fail_on_end() {
    fail(FaultKind::crash,
         fmt::format("the command {} without an answer", describe_end(*process_->status())));
  }

  /// The process is in no known state after a failure, so the next model gets a new one.
  [[noreturn]] void fail(FaultKind kind, std::string message) {
    if (!process_->errors().empty()) {
      message += "\nIts standard error ended with:\n" + process_->errors();
    }
    process_.reset();
    std::ranges::replace(message, '\0', '?');  // what() would end there.
    throw SolverError(kind, message);
  }

  std::vector<std::string> command_;
  AnswerParts parts_;
  std::optional<Process> process_;
};

}  // namespace

AuditReport audit_program(const std::vector<std::string>& command, const AuditOptions& options) {
  CommandDriver driver(command, options.parts);
  return run_audit(driver, options);
}

}  // namespace exactmdp
