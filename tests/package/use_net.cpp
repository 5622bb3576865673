#include <vector>

#include <weft/net.hpp>

int main() {
    weft::World server;
    server.spawn(weft::Name{"ship"});
    weft::Publisher publisher{server, {.components = {server.component<weft::Name>().id()}}};
    weft::Feed feed = publisher.add_feed();
    weft::World client;
    weft::Replica replica{client};
    publisher.tick();
    for (std::vector<std::byte> packet; feed.write(packet);) {
        if (!replica.read(packet)) return 1;
    }
    return client.lookup("ship") ? 0 : 1;
}
