#include "audit/process.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "audit/keeper.hpp"
#include "exactmdp/errors.hpp"

namespace exactmdp {
namespace {

constexpr std::size_t kept_error_bytes = 2000;

void require_system_call(int result, const char* purpose) {
  if (result < 0) {
    throw LimitError(fmt::format("cannot {}: {}", purpose, std::system_category().message(errno)));
  }
}

Descriptor owned(int number, const char* mode) {
  Descriptor descriptor(fdopen(number, mode), &std::fclose);
  require_system_call(descriptor ? 0 : -1, "open a pipe");
  return descriptor;
}

/// The keeper's next number. If the keeper itself was killed, that stands for the command's end.
int receive_number(const Descriptor& lifeline) {
  int number = SIGKILL;
  while (recv(fileno(lifeline.get()), &number, sizeof number, MSG_WAITALL) < 0 && errno == EINTR) {
  }
  return number;
}

void read_some(const Descriptor& pipe, std::string& text) {
  std::array<char, 65'536> bytes;
  const ssize_t count = read(fileno(pipe.get()), bytes.data(), bytes.size());
  if (count > 0) text.append(bytes.data(), count);
}

}  // namespace

Process::Pipe Process::open_pipe() {
  std::array<int, 2> ends{};
  require_system_call(pipe2(ends.data(), O_CLOEXEC), "open a pipe");
  return {owned(ends[0], "r"), owned(ends[1], "w")};
}

Process::Process(std::vector<std::string> command) {
  if (command.empty()) throw InputError("there is no command to audit");
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  require_system_call(fcntl(fileno(input_pipe_.writing.get()), F_SETFL, O_NONBLOCK),
                      "set up a pipe");
  std::array<int, 2> ends{};
  require_system_call(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()),
                      "open a socket");
  lifeline_ = owned(ends[0], "r");
  Descriptor keepers_end = owned(ends[1], "r");

  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  keeper_ = fork();
  if (keeper_ == 0) {
    lifeline_.reset();
    keep_command(arguments.data(), {.lifeline = fileno(keepers_end.get()),
                                    .input = fileno(input_pipe_.reading.get()),
                                    .output = fileno(output_pipe_.writing.get()),
                                    .errors = fileno(error_pipe_.writing.get())});
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  require_system_call(keeper_, "start a process");
  keepers_end.reset();

  if (const int error = receive_number(lifeline_); error != 0) {
    stop_keeper();
    throw InputError(fmt::format("cannot start {}: {}", quote(command.front()),
                                 std::system_category().message(error)));
  }
}

Process::~Process() {
  stop_keeper();
}

void Process::stop_keeper() {
  shutdown(fileno(lifeline_.get()), SHUT_WR);
  while (waitpid(keeper_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

void Process::exchange(std::chrono::milliseconds wait) {
  if (status_) return;
  // The lifeline comes first: if poll() sees the end there, it sees all that was written before.
  std::array watched{
      pollfd{.fd = fileno(lifeline_.get()), .events = POLLIN},
      pollfd{.fd = unsent_.empty() ? -1 : fileno(input_pipe_.writing.get()), .events = POLLOUT},
      pollfd{.fd = fileno(output_pipe_.reading.get()), .events = POLLIN},
      pollfd{.fd = fileno(error_pipe_.reading.get()), .events = POLLIN}};
  if (poll(watched.data(), watched.size(), static_cast<int>(wait.count())) <= 0) return;
  const auto& [lifeline, input, output, errors] = watched;

  if (input.revents != 0) {
    const ssize_t count = write(input.fd, unsent_.data(), unsent_.size());
    if (count > 0) unsent_.erase(0, count);
  }
  if (output.revents != 0) read_some(output_pipe_.reading, output_);
  if (!output_.empty()) may_be_launcher_ = false;
  if (errors.revents != 0) read_some(error_pipe_.reading, errors_);
  if (errors_.size() > kept_error_bytes) errors_.erase(0, errors_.size() - kept_error_bytes);
  if (lifeline.revents != 0 && output.revents == 0 && errors.revents == 0) {
    const int status = receive_number(lifeline_);
    if (!std::exchange(may_be_launcher_, false) || status != 0) status_ = status;
  }
}

bool Process::has_unread_input() const {
  pollfd watched{.fd = fileno(input_pipe_.reading.get()), .events = POLLIN};
  return !unsent_.empty() || poll(&watched, 1, 0) > 0;
}

}  // namespace exactmdp
