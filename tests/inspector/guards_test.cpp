#include <csignal>
#include <list>
#include <optional>

#include "client.hpp"

namespace inspector_test {
namespace {

class Guards : public Inspected {
protected:
    /// A request that pauses the program if it is let in, with one part replaced.
    std::string pause_with(const std::string& from, const std::string& to) {
        std::string request = post("control", "{`command`:`pause`}");
        return request.replace(request.find(from), from.size(), to);
    }
};

TEST_F(Guards, ARequestThatFailsACheckIsRefusedAndDoesNothing) {
    const std::string port = std::to_string(inspector.port());
    const std::string own = "Host: " + host() + "\r\n";
    const std::string length = "Content-Length: 19\r\n";
    std::string near_miss = prefix();
    near_miss[32] = near_miss[32] == '0' ? '1' : '0';
    std::string many_headers;
    for (int i = 0; i < 4000; ++i) many_headers += "A: b\r\n";

    const struct {
        std::string from, to;
        int status;
    } cases[] = {
        {prefix(), "/", 403},
        {prefix(), near_miss, 403},
        {prefix(), prefix().substr(0, 32) + "/", 403},
        {own, "", 403},
        {own, "Host: example.test:" + port + "\r\n", 403},
        {own, "Host: 127.0.0.1.example.test:" + port + "\r\n", 403},
        {own, "Host: 127.0.0.1\r\n", 403},
        {own, own + "Host: example.test\r\n", 403},
        {own, own + "Origin: http://example.test\r\n", 403},
        {own, own + "Origin: null\r\n", 403},
        {own, own + "Origin: http://" + host() + "0\r\n", 403},
        {"POST", "PUT", 405},
        {"POST", "OPTIONS", 405},
        {"control", "contrl", 404},
        {"control", std::string(4000, 'a'), 414},
        {"application/json", "text/plain", 415},
        {length, "", 411},
        {length, length + length, 411},
        {length, "Content-Length: -1\r\n", 411},
        {length, "Transfer-Encoding: chunked\r\n", 411},
        {length, length + "Content-Encoding: gzip\r\n", 411},
        {length, "Content-Length: 65537\r\n", 413},
        {length, "Content-Length: 99999999999999999999999\r\n", 413},
        {own, own + many_headers, 400},
        {own, own + "A: " + std::string(20'000, 'b') + "\r\n", 400},
        {"pause\"}", "pause\"]", 400},
        {"pause", "sleep", 400},
    };
    for (const auto& test : cases) {
        SCOPED_TRACE(test.to.substr(0, 80));
        EXPECT_EQ(exchange(pause_with(test.from, test.to)).status, test.status);
        EXPECT_TRUE(inspector.serve());
    }

    // Newer versions of cpp-httplib refuse this themselves.
    EXPECT_THAT(exchange(pause_with(length, length + "Transfer-Encoding: chunked\r\n")).status,
                testing::AnyOf(400, 411));
    EXPECT_TRUE(inspector.serve());

    const std::string by_name = "localhost:" + port;
    EXPECT_EQ(exchange(pause_with(host(), by_name + "\r\nOrigin: http://" + by_name)).status, 200);
    EXPECT_FALSE(inspector.serve());
}

TEST_F(Guards, ABodyMayBeAsLargeAsTheLimit) {
    EXPECT_EQ(ask("status", "{" + std::string(65'534, ' ') + "}").status, 200);
    EXPECT_EQ(ask("status", std::string(60'000, '[')).status, 400);
}

TEST_F(Guards, ThePageNeedsTheTokenAndForbidsOtherScripts) {
    const auto get = [&](const std::string& path, const std::string& headers = "") {
        return exchange("GET " + path + " HTTP/1.1\r\nHost: " + host() + "\r\n" + headers + "\r\n");
    };
    const Response page = get(prefix(), "Range: bytes=0-1,0-1\r\nAccept-Encoding: br\r\n");
    EXPECT_EQ(page.status, 200);
    EXPECT_THAT(page.body, testing::StartsWith("<!doctype html>"));
    EXPECT_THAT(page.head, HasSubstr("default-src 'none'; script-src 'self'"));
    EXPECT_EQ(get(prefix() + "main.js").status, 200);
    EXPECT_EQ(get(prefix() + "../main.js").status, 404);
    EXPECT_EQ(get("/main.js").status, 403);
    EXPECT_EQ(get("/").status, 403);
    EXPECT_THAT(get("/").body, Not(HasSubstr(prefix())));
}

TEST_F(Guards, ItListensOnLoopbackOnlyAndEachRunHasItsOwnToken) {
    int listeners = 0;
    for (int descriptor = 0; descriptor < 256; ++descriptor) {
        sockaddr_in address{};
        socklen_t size = sizeof address;
        if (getsockname(descriptor, reinterpret_cast<sockaddr*>(&address), &size) == 0 &&
            address.sin_family == AF_INET && ntohs(address.sin_port) == inspector.port()) {
            EXPECT_EQ(ntohl(address.sin_addr.s_addr), INADDR_LOOPBACK);
            ++listeners;
        }
    }
    EXPECT_EQ(listeners, 1);
    EXPECT_THAT(prefix(), testing::MatchesRegex("/[0-9a-f]{32}/"));
    EXPECT_THAT((weft::Inspector{world, {.print_url = false}}.url()), Not(HasSubstr(prefix())));
}

TEST_F(Guards, ABusyPortIsAnErrorAndAFreedOneIsNot) {
    std::optional<weft::Inspector> first{std::in_place, world,
                                         weft::InspectorOptions{.print_url = false}};
    const weft::InspectorOptions same{.port = first->port(), .print_url = false};
    EXPECT_THAT([&] { weft::Inspector(world, same); },
                testing::ThrowsMessage<weft::Error>(
                    HasSubstr("cannot listen on 127.0.0.1:" + std::to_string(same.port))));
    first.reset();
    EXPECT_EQ(weft::Inspector(world, same).port(), same.port);
}

TEST_F(Guards, ItLeavesTheProgramsSignalsAlone) {
    const auto before = std::signal(SIGPIPE, SIG_DFL);
    const weft::Inspector other{world, {.print_url = false}};
    EXPECT_EQ(std::signal(SIGPIPE, before), SIG_DFL);
}

TEST_F(Guards, TheQueueIsBoundedAndARequestThatTimesOutIsNeverCarriedOut) {
    std::list<Client> clients;
    for (int i = 0; i < 12; ++i) {
        clients.emplace_back(inspector).send(post("control", "{`command`:`pause`}"));
    }
    std::vector<int> statuses;
    for (const Client& client : clients) statuses.push_back(client.receive().status);
    EXPECT_EQ(std::count(statuses.begin(), statuses.end(), 429), 4);
    EXPECT_EQ(std::count(statuses.begin(), statuses.end(), 503), 8);
    EXPECT_TRUE(inspector.serve());
}

TEST_F(Guards, StalledClientsHoldUpNeitherFramesNorOtherClientsAndAreDropped) {
    const Client silent{inspector};
    const Client half_sent{inspector};
    const Client dripping{inspector};
    const std::string request = post("control", "{`command`:`pause`}");
    half_sent.send(request.substr(0, request.size() - 3));
    dripping.send("GET / HTTP/1.1\r\nA: ");
    Client{inspector}.send(post("memory", "{}"));

    EXPECT_EQ(ask("status").status, 200);
    EXPECT_FALSE(silent.has_reply() || half_sent.has_reply() || dripping.has_reply());

    while (!dripping.has_reply()) {
        dripping.send("b");
        for (int i = 0; i < 10; ++i) frame();
    }
    EXPECT_EQ(silent.receive().status, 0);
    EXPECT_EQ(half_sent.receive().status, 400);
    EXPECT_TRUE(inspector.serve());
}

TEST_F(Guards, ConnectionsAreBoundedAndStoppingEndsThemAll) {
    std::optional<weft::Inspector> other{std::in_place, world,
                                         weft::InspectorOptions{.print_url = false}};
    std::list<Client> idle;
    for (int i = 0; i < 16; ++i) idle.emplace_back(*other);
    const Response surplus = Client{*other}.receive();
    EXPECT_EQ(surplus.status, 503);
    EXPECT_EQ(surplus.body, "Too many connections are open");
    other.reset();
    for (const Client& client : idle) EXPECT_EQ(client.receive().status, 0);
}

class LookingOnly : public Inspected {
protected:
    LookingOnly() : Inspected({.allow_edits = false}) {}
};

TEST_F(LookingOnly, ThePageCanPauseButChangesNeitherValuesNorSystems) {
    const weft::Entity ship = world.spawn(weft::Name{"ship"});
    int runs = 0;
    schedule.run(weft::phase::physics, "count", [&] { ++runs; });

    const std::string name = to_string(world.component<weft::Name>().id());
    const Response edit =
        ask("edit", "{`entity`:`0v1`,`component`:`" + name + "`,`path`:[0],`text`:`wreck`}");
    EXPECT_THAT(edit.body, HasSubstr(".allow_edits = true"));
    EXPECT_EQ(ask("enable", "{`name`:`count`,`enabled`:false}").status, 400);
    frame();
    EXPECT_EQ(world.get<weft::Name>(ship).value, "ship");
    EXPECT_EQ(runs, steps);

    EXPECT_EQ(ask("control", "{`command`:`pause`}").status, 200);
    EXPECT_FALSE(inspector.serve());
}

TEST_F(Guards, ServingInsideALoopIsAnError) {
    world.spawn();
    EXPECT_THROW(world.query<>().each([&](weft::Entity) { inspector.serve(); }), weft::Error);
}

}  // namespace
}  // namespace inspector_test
