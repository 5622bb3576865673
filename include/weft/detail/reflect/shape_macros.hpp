#pragma once

// The preprocessor's part of WEFT_FIELDS. It does without __VA_OPT__, and rescans through
// WEFT_DETAIL_ID, for the sake of MSVC's traditional preprocessor.

#include <cstddef>

// clang-format off
#define WEFT_DETAIL_ID(...) __VA_ARGS__
#define WEFT_DETAIL_JOIN_(a, b) a##b
#define WEFT_DETAIL_JOIN(a, b) WEFT_DETAIL_JOIN_(a, b)
#define WEFT_DETAIL_FIRST_(first, ...) first
#define WEFT_DETAIL_FIRST(...) WEFT_DETAIL_ID(WEFT_DETAIL_FIRST_(__VA_ARGS__, ~))
#define WEFT_DETAIL_SECOND_(first, second, ...) second
#define WEFT_DETAIL_SECOND(...) WEFT_DETAIL_ID(WEFT_DETAIL_SECOND_(__VA_ARGS__))

// A skipped member is in parentheses. WEFT_DETAIL_ONE(m, x) calls m_KEPT(x) or m_SKIPPED(x).
#define WEFT_DETAIL_PROBE(...) ~, _SKIPPED
#define WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_JOIN(m, WEFT_DETAIL_SECOND(WEFT_DETAIL_PROBE x, _KEPT, ~))(x)

#define WEFT_DETAIL_MEMBER_KEPT(x) \
    , ::weft::detail::Member<decltype(WeftType::x), true>{#x, offsetof(WeftType, x)}
#define WEFT_DETAIL_MEMBER_SKIPPED(x) \
    , ::weft::detail::Member<decltype(WeftType::WEFT_DETAIL_ID x), false>{{}, 0}
#define WEFT_DETAIL_CHECK_KEPT(x) \
    static_assert(::weft::detail::can_be_field<decltype(WeftType::x)>(), \
        "weft: the member `" #x "` has a type that is not described. Give that type WEFT_FIELDS " \
        "or a weft::Codec, or write WEFT_SKIP(" #x "). Pointers and const members cannot be fields.");
#define WEFT_DETAIL_CHECK_SKIPPED(x)
#define WEFT_DETAIL_BRACES_KEPT(x) {},
#define WEFT_DETAIL_BRACES_SKIPPED(x) {},
#define WEFT_DETAIL_SPAN_KEPT(x) ::weft::detail::FieldSpan<WeftType, decltype(WeftType::x)> x;
#define WEFT_DETAIL_SPAN_SKIPPED(x)
#define WEFT_DETAIL_BIND_KEPT(x) ::weft::detail::bind_span(this->x, *weft_lanes++, this->weft_count);
#define WEFT_DETAIL_BIND_SKIPPED(x)

// offsetof is well defined, though it warns, for every class without a virtual base.
#if defined(__GNUC__) || defined(__clang__)
#define WEFT_DETAIL_QUIET_BEGIN \
    _Pragma("GCC diagnostic push") \
    _Pragma("GCC diagnostic ignored \"-Winvalid-offsetof\"") \
    _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")
#define WEFT_DETAIL_QUIET_END _Pragma("GCC diagnostic pop")
#else
#define WEFT_DETAIL_QUIET_BEGIN
#define WEFT_DETAIL_QUIET_END
#endif

#define WEFT_DETAIL_FIELDS(name, ...) \
    WEFT_DETAIL_QUIET_BEGIN \
    template <class WeftType> \
    constexpr auto weft_fields(::weft::detail::FieldsOf<WEFT_DETAIL_FIRST(__VA_ARGS__)>, WeftType*) { \
        return ::weft::detail::describe_members(name, \
            requires { \
                requires ::std::is_aggregate_v<WeftType>; \
                WeftType{WEFT_DETAIL_EACH(WEFT_DETAIL_BRACES, __VA_ARGS__) \
                         ::weft::detail::AnyMember<WeftType>{}}; \
            } \
            WEFT_DETAIL_EACH(WEFT_DETAIL_MEMBER, __VA_ARGS__)); \
    } \
    template <class WeftType> \
    auto weft_check_fields(::weft::detail::FieldsOf<WEFT_DETAIL_FIRST(__VA_ARGS__)>, WeftType*) { \
        WEFT_DETAIL_EACH(WEFT_DETAIL_CHECK, __VA_ARGS__) \
    } \
    template <class WeftType> \
    auto weft_field_spans(::weft::detail::FieldsOf<WEFT_DETAIL_FIRST(__VA_ARGS__)>, WeftType*) { \
        struct WeftSpans : ::weft::detail::SpanCount { \
            WEFT_DETAIL_EACH(WEFT_DETAIL_SPAN, __VA_ARGS__) \
            void weft_bind([[maybe_unused]] void* const* weft_lanes) { \
                WEFT_DETAIL_EACH(WEFT_DETAIL_BIND, __VA_ARGS__) \
            } \
        }; \
        return WeftSpans{}; \
    } \
    WEFT_DETAIL_QUIET_END \
    static_assert(::weft::detail::has_fields<WEFT_DETAIL_FIRST(__VA_ARGS__)>, \
        "Put WEFT_FIELDS in the type's own namespace, before the type is first used as a component."); \
    static_assert(::weft::detail::lists_every_member<WEFT_DETAIL_FIRST(__VA_ARGS__)>( \
            ::weft::detail::description_of<WEFT_DETAIL_FIRST(__VA_ARGS__)>), \
        "WEFT_FIELDS leaves out a member of " name ". List it, or write WEFT_SKIP(member).")

#define WEFT_DETAIL_NAME_(type, ...) #type
#define WEFT_DETAIL_NAME(...) WEFT_DETAIL_ID(WEFT_DETAIL_NAME_(__VA_ARGS__, ~))

// WEFT_DETAIL_EACH(m, type, members...) applies WEFT_DETAIL_ONE to each member.
#define WEFT_DETAIL_PICK(t, _1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, \
    _15, _16, _17, _18, _19, _20, _21, _22, _23, _24, _25, _26, _27, _28, _29, _30, _31, _32, \
    _33, _34, _35, _36, _37, _38, _39, _40, _41, _42, _43, _44, _45, _46, _47, _48, _49, _50, \
    _51, _52, _53, _54, _55, _56, _57, _58, _59, _60, _61, _62, _63, _64, n, ...) n
#define WEFT_DETAIL_COUNT(...) WEFT_DETAIL_ID(WEFT_DETAIL_PICK(__VA_ARGS__, 64, 63, 62, 61, \
    60, 59, 58, 57, 56, 55, 54, 53, 52, 51, 50, 49, 48, 47, 46, 45, 44, 43, 42, 41, 40, 39, 38, \
    37, 36, 35, 34, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, \
    14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, ~))
#define WEFT_DETAIL_EACH(m, ...) \
    WEFT_DETAIL_ID(WEFT_DETAIL_JOIN(WEFT_DETAIL_, WEFT_DETAIL_COUNT(__VA_ARGS__))(m, __VA_ARGS__))
#define WEFT_DETAIL_0(m, t)
#define WEFT_DETAIL_1(m, t, x) WEFT_DETAIL_ONE(m, x)
#define WEFT_DETAIL_2(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_1(m, t, __VA_ARGS__))
#define WEFT_DETAIL_3(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_2(m, t, __VA_ARGS__))
#define WEFT_DETAIL_4(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_3(m, t, __VA_ARGS__))
#define WEFT_DETAIL_5(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_4(m, t, __VA_ARGS__))
#define WEFT_DETAIL_6(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_5(m, t, __VA_ARGS__))
#define WEFT_DETAIL_7(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_6(m, t, __VA_ARGS__))
#define WEFT_DETAIL_8(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_7(m, t, __VA_ARGS__))
#define WEFT_DETAIL_9(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_8(m, t, __VA_ARGS__))
#define WEFT_DETAIL_10(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_9(m, t, __VA_ARGS__))
#define WEFT_DETAIL_11(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_10(m, t, __VA_ARGS__))
#define WEFT_DETAIL_12(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_11(m, t, __VA_ARGS__))
#define WEFT_DETAIL_13(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_12(m, t, __VA_ARGS__))
#define WEFT_DETAIL_14(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_13(m, t, __VA_ARGS__))
#define WEFT_DETAIL_15(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_14(m, t, __VA_ARGS__))
#define WEFT_DETAIL_16(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_15(m, t, __VA_ARGS__))
#define WEFT_DETAIL_17(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_16(m, t, __VA_ARGS__))
#define WEFT_DETAIL_18(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_17(m, t, __VA_ARGS__))
#define WEFT_DETAIL_19(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_18(m, t, __VA_ARGS__))
#define WEFT_DETAIL_20(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_19(m, t, __VA_ARGS__))
#define WEFT_DETAIL_21(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_20(m, t, __VA_ARGS__))
#define WEFT_DETAIL_22(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_21(m, t, __VA_ARGS__))
#define WEFT_DETAIL_23(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_22(m, t, __VA_ARGS__))
#define WEFT_DETAIL_24(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_23(m, t, __VA_ARGS__))
#define WEFT_DETAIL_25(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_24(m, t, __VA_ARGS__))
#define WEFT_DETAIL_26(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_25(m, t, __VA_ARGS__))
#define WEFT_DETAIL_27(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_26(m, t, __VA_ARGS__))
#define WEFT_DETAIL_28(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_27(m, t, __VA_ARGS__))
#define WEFT_DETAIL_29(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_28(m, t, __VA_ARGS__))
#define WEFT_DETAIL_30(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_29(m, t, __VA_ARGS__))
#define WEFT_DETAIL_31(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_30(m, t, __VA_ARGS__))
#define WEFT_DETAIL_32(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_31(m, t, __VA_ARGS__))
#define WEFT_DETAIL_33(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_32(m, t, __VA_ARGS__))
#define WEFT_DETAIL_34(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_33(m, t, __VA_ARGS__))
#define WEFT_DETAIL_35(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_34(m, t, __VA_ARGS__))
#define WEFT_DETAIL_36(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_35(m, t, __VA_ARGS__))
#define WEFT_DETAIL_37(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_36(m, t, __VA_ARGS__))
#define WEFT_DETAIL_38(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_37(m, t, __VA_ARGS__))
#define WEFT_DETAIL_39(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_38(m, t, __VA_ARGS__))
#define WEFT_DETAIL_40(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_39(m, t, __VA_ARGS__))
#define WEFT_DETAIL_41(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_40(m, t, __VA_ARGS__))
#define WEFT_DETAIL_42(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_41(m, t, __VA_ARGS__))
#define WEFT_DETAIL_43(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_42(m, t, __VA_ARGS__))
#define WEFT_DETAIL_44(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_43(m, t, __VA_ARGS__))
#define WEFT_DETAIL_45(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_44(m, t, __VA_ARGS__))
#define WEFT_DETAIL_46(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_45(m, t, __VA_ARGS__))
#define WEFT_DETAIL_47(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_46(m, t, __VA_ARGS__))
#define WEFT_DETAIL_48(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_47(m, t, __VA_ARGS__))
#define WEFT_DETAIL_49(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_48(m, t, __VA_ARGS__))
#define WEFT_DETAIL_50(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_49(m, t, __VA_ARGS__))
#define WEFT_DETAIL_51(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_50(m, t, __VA_ARGS__))
#define WEFT_DETAIL_52(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_51(m, t, __VA_ARGS__))
#define WEFT_DETAIL_53(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_52(m, t, __VA_ARGS__))
#define WEFT_DETAIL_54(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_53(m, t, __VA_ARGS__))
#define WEFT_DETAIL_55(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_54(m, t, __VA_ARGS__))
#define WEFT_DETAIL_56(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_55(m, t, __VA_ARGS__))
#define WEFT_DETAIL_57(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_56(m, t, __VA_ARGS__))
#define WEFT_DETAIL_58(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_57(m, t, __VA_ARGS__))
#define WEFT_DETAIL_59(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_58(m, t, __VA_ARGS__))
#define WEFT_DETAIL_60(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_59(m, t, __VA_ARGS__))
#define WEFT_DETAIL_61(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_60(m, t, __VA_ARGS__))
#define WEFT_DETAIL_62(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_61(m, t, __VA_ARGS__))
#define WEFT_DETAIL_63(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_62(m, t, __VA_ARGS__))
#define WEFT_DETAIL_64(m, t, x, ...) WEFT_DETAIL_ONE(m, x) WEFT_DETAIL_ID(WEFT_DETAIL_63(m, t, __VA_ARGS__))
// clang-format on
