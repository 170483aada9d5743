#pragma once

#include "core/result.h"
#include "core/text.h"

#include <QProcess>

namespace kinelens::testing {

/// An Xvfb of our own, which DISPLAY names from here on. Qt's offscreen platform has no OpenGL, and the user's own
/// screen is not ours to click on.
class VirtualDisplay {
public:
    VirtualDisplay() {
        server_.start(u"Xvfb"_s, {u"-displayfd"_s, u"1"_s, u"-screen"_s, u"0"_s, u"1366x768x24"_s, u"-nolisten"_s,
                                  u"tcp"_s, u"-terminate"_s});
        while (!server_.canReadLine())
            if (!server_.waitForReadyRead()) fail(u"Xvfb did not start: "_s + server_.errorString());
        qputenv("DISPLAY", QByteArray(':' + server_.readLine().trimmed()));
        qputenv("QT_QPA_PLATFORM", "xcb");
    }

    ~VirtualDisplay() {
        server_.terminate();
        server_.waitForFinished();
    }

private:
    QProcess server_;
};

} // namespace kinelens::testing
