#include "audit/keeper.hpp"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace exactmdp {
namespace {

/// Starts the command in a process group of its own. Returns 0 or an error number.
/// Unlike execvp(), posix_spawnp() never hands a file that it cannot run to a shell.
int spawn_command(pid_t& command, char* const* arguments, const KeeperDescriptors& descriptors) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, descriptors.input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, descriptors.output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, descriptors.errors, STDERR_FILENO);

  sigset_t none;
  sigset_t all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  return posix_spawnp(&command, arguments[0], &actions, &attributes, arguments, environ);
}

/// Waits until `has_happened()`, which is asked whenever a child ends, or until the lifeline closes.
bool wait_until(const auto& has_happened, int lifeline) {
  sigset_t all_but_child;
  sigfillset(&all_but_child);
  sigdelset(&all_but_child, SIGCHLD);
  for (pollfd watched{.fd = lifeline, .events = POLLIN}; !has_happened();) {
    if (ppoll(&watched, 1, nullptr, &all_but_child) > 0 || errno != EINTR) return false;
  }
  return true;
}

/// Returns the command's wait status. Its process group goes with it, unless it has succeeded.
int wait_for_command(pid_t command, int lifeline) {
  // It is left unreaped, so that its process group's number cannot yet be given to another.
  siginfo_t ended{};
  const auto has_ended = [&] {
    waitid(P_PID, command, &ended, WEXITED | WNOHANG | WNOWAIT);
    return ended.si_pid != 0;
  };
  if (!wait_until(has_ended, lifeline) || ended.si_status != 0) {
    kill(-command, SIGKILL);
    kill(command, SIGKILL);
  }
  int status = 0;
  waitpid(command, &status, 0);
  return status;
}

/// The command's descendants become the keeper's children as their parents end. Returns whether
/// all are gone. `status` gets the wait status of the last to end.
bool reap_orphans(int& status) {
  pid_t reaped = 0;
  while ((reaped = waitpid(-1, &status, WNOHANG)) > 0) continue;
  return reaped < 0;
}

/// The parent's number in /proc/PID/status, or 0.
pid_t parent_of(const std::filesystem::path& process) {
  std::ifstream status(process / "status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("PPid:")) return std::stoi(line.substr(5));
  }
  return 0;
}

/// The rounds are counted, since a process of another user cannot be killed.
void kill_orphans() {
  std::error_code unreadable;
  for (int round = 0, status = 0; round < 1000 && !reap_orphans(status); ++round) {
    for (const auto& entry : std::filesystem::directory_iterator("/proc", unreadable)) {
      const auto process =
          static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
      if (process > 0 && parent_of(entry) == getpid()) kill(process, SIGKILL);
    }
    usleep(2000);
  }
}

void send_number(int lifeline, int number) {
  send(lifeline, &number, sizeof number, MSG_NOSIGNAL);
}

}  // namespace

void keep_command(char* const* arguments, const KeeperDescriptors& descriptors) noexcept {
  setsid();  // A signal to the audit's process group must not take the keeper along.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  std::signal(SIGCHLD, [](int /*signal*/) {});  // Only wakes ppoll().

  pid_t command = 0;
  const int error = spawn_command(command, arguments, descriptors);
  send_number(descriptors.lifeline, error);
  if (error != 0) _exit(0);

  int status = wait_for_command(command, descriptors.lifeline);
  send_number(descriptors.lifeline, status);
  if (status == 0) wait_until([&] { return reap_orphans(status); }, descriptors.lifeline);
  kill_orphans();
  send_number(descriptors.lifeline, status);
  _exit(0);
}

}  // namespace exactmdp
