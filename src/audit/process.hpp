/// \file
/// A running command and its three streams.
#pragma once

#include <chrono>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

namespace exactmdp {

/// A file descriptor that closes itself. Nothing goes through the buffer of its `FILE`.
using Descriptor = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// A command under a keeper. No call blocks on the command, whatever it does.
/// One that succeeds before any output is taken for a launcher, and lives on in its descendants.
class Process {
 public:
  /// Throws InputError if the command cannot be started.
  explicit Process(std::vector<std::string> command);
  /// Returns once the command, and all that it started, are gone.
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Queues text for the standard input.
  void send(std::string_view text) { unsent_ += text; }
  /// Waits at most so long for something to happen, and then moves what bytes it can.
  void exchange(std::chrono::milliseconds wait);

  /// What it has written to its standard output. The caller removes what it has used.
  [[nodiscard]] std::string& output() { return output_; }
  /// The last of what it has written to its standard error. The caller may clear it.
  [[nodiscard]] std::string& errors() { return errors_; }
  /// Its wait status, once it has ended and all its output has been read.
  [[nodiscard]] std::optional<int> status() const { return status_; }
  /// Whether it has left some of its input unread.
  [[nodiscard]] bool has_unread_input() const;

 private:
  struct Pipe {
    Descriptor reading;
    Descriptor writing;
  };

  static Pipe open_pipe();
  void stop_keeper();

  // Our own copy of the input's reading end shows what is unread, and rules out SIGPIPE.
  Pipe input_pipe_ = open_pipe();
  Pipe output_pipe_ = open_pipe();
  Pipe error_pipe_ = open_pipe();
  Descriptor lifeline_{nullptr, &std::fclose};
  pid_t keeper_ = 0;
  std::string unsent_;
  std::string output_;
  std::string errors_;
  bool may_be_launcher_ = true;
  std::optional<int> status_;
};

}  // namespace exactmdp
