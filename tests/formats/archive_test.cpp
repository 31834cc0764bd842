#include "formats/archive/archive.hpp"

#include <sstream>

#include <gmock/gmock.h>

#include "exactmdp/errors.hpp"

namespace exactmdp::test {
namespace {

using namespace std::string_literals;

/// Counts the members, and reads none of them.
int count_members(const std::string& bytes, std::uint64_t limit) {
  std::istringstream in(bytes);
  int count = 0;
  for_each_member(in, [&](const std::string&, std::istream&) { ++count; }, limit);
  return count;
}

TEST(Archive, TheLimitHoldsForBytesThatNoHeaderAnnounces) {
  const std::string thousand_letters =  // Compressed by gzip.
      "\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\x4b\x4c\x1c\x05\xa3"s
      "\x60\x14\x0c\x77\x00\x00\x03\xda\x38\x9a\xe8\x03\x00\x00"s;
  EXPECT_EQ(count_members(thousand_letters, 1000), 1);
  EXPECT_THROW(count_members(thousand_letters, 999), LimitError);
}

TEST(Archive, TheLimitHoldsForAllMembersTogether) {
  const std::string letters(10'000, 'a');
  std::ostringstream tar;
  write_tar(tar, std::vector<ArchiveMember>{{"a", letters}, {"b", letters}});
  EXPECT_EQ(count_members(tar.str(), 25'000), 2);
  EXPECT_THROW(count_members(tar.str(), 15'000), LimitError);
}

TEST(Archive, APlainFileHasNoLimit) {
  EXPECT_EQ(count_members(std::string(1000, 'a'), 10), 1);
}

}  // namespace
}  // namespace exactmdp::test
