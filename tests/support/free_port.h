#pragma once

#include <QTcpServer>

namespace kinelens::testing {

inline quint16 freePort() {
    QTcpServer server;
    server.listen(QHostAddress::LocalHost);
    return server.serverPort();
}

} // namespace kinelens::testing
