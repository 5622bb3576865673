#include <limits>
#include <random>

#include <gtest/gtest.h>

#include "base/reals.hpp"
#include "base/spelling.hpp"
#include "base/utf8.hpp"

namespace weft::detail {
namespace {

TEST(Reals, AreSpeltTheSameWithoutToChars) {
    const auto check = [](auto number) {
        EXPECT_EQ(rounded_text(number, sizeof number == sizeof(float), 17), real_text(number));
    };
    for (const double number : {0.0, -0.0, 1.0, 0.1, -2.5, 100.0, 1e5, 1e-4, 0.001, 123456789012.0,
                                1e22, 5e-324, std::numeric_limits<double>::infinity()}) {
        check(number);
        check(static_cast<float>(number));
    }
    std::mt19937_64 random{1};
    for (int i = 0; i < 500; ++i) {
        // Clearing a bit of the exponent keeps them finite.
        const std::uint64_t bits = random() & ~std::uint64_t{0x0010000000800000};
        check(std::bit_cast<double>(bits));
        check(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
        check(static_cast<float>(bits % 1'000'000) / 64);
    }
    EXPECT_EQ(rounded_text(1.0 / 3, false, 5), "0.33333");
    EXPECT_EQ(rounded_text(-1.999999, false, 5), "-2");
}

TEST(Utf8, TakesOnlyTheShortestFormOfARealCharacter) {
    for (const char* good :
         {"", "a", "\xC2\x80", "\xED\x9F\xBF", "\xEF\xBF\xBD", "\xF4\x8F\xBF\xBF"}) {
        EXPECT_TRUE(is_utf8(good)) << good;
        EXPECT_EQ(valid_utf8(good), good);
    }
    for (const char* bad : {"\x80", "\xC1\xBF", "\xC3", "\xC3(", "\xE0\x9F\xBF", "\xED\xA0\x80",
                            "\xF4\x90\x80\x80", "\xF8\x88\x80\x80\x80", "\xFF"}) {
        EXPECT_FALSE(is_utf8(bad));
        EXPECT_TRUE(is_utf8(valid_utf8(bad)));
    }
}

TEST(Spelling, NeverOffersTheNameThatWasRefused) {
    const std::string_view names[] = {"ship", "shop"};
    EXPECT_EQ(suggest("ship", names), " Did you mean 'shop'?");
}

}  // namespace
}  // namespace weft::detail
