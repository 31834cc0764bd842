#include "cli/interruption.hpp"

#include <csignal>
#include <exception>
#include <ostream>
#include <streambuf>
#include <vector>

namespace exactmdp::cli {
namespace {

volatile std::sig_atomic_t pending_signal = 0;

struct Interrupted {};

/// Passes bytes on to a stream, whose own state records any failure.
class InterruptibleBuffer : public std::streambuf {
 public:
  explicit InterruptibleBuffer(std::ostream& out) : out_(out) {}

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    stop_if_interrupted();
    out_.write(bytes, count);
    return count;
  }

  int_type overflow(int_type byte) override {
    if (byte != traits_type::eof()) out_.put(traits_type::to_char_type(byte));
    return traits_type::not_eof(byte);
  }

  std::ostream& out_;
};

}  // namespace

void run_with_cleanup(const std::function<void()>& work) {
  std::vector<int> caught;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(number, [](int arrived) { pending_signal = arrived; }) == SIG_IGN) {
      std::signal(number, SIG_IGN);  // As under nohup.
    } else {
      caught.push_back(number);
    }
  }
  std::exception_ptr failure;
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  for (const int number : caught) std::signal(number, SIG_DFL);
  if (pending_signal != 0) std::raise(pending_signal);
  if (failure) std::rethrow_exception(failure);
}

void stop_if_interrupted() {
  if (pending_signal != 0) throw Interrupted{};
}

void write_until_interrupted(std::ostream& out, const std::function<void(std::ostream&)>& write) {
  InterruptibleBuffer buffer(out);
  std::ostream watched(&buffer);
  watched.exceptions(std::ios::badbit);  // Lets the buffer's exception through.
  write(watched);
}

}  // namespace exactmdp::cli
