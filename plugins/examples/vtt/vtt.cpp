// An exporter: a clip's intervals as WebVTT subtitles, which browsers and video players show over its video.

#include <kinelens/plugin.h>

using namespace kinelens::plugin;
using namespace Qt::StringLiterals;

namespace {

QString timeOf(double seconds) {
    const qint64 ms = qRound64(1000 * std::max(0.0, seconds));
    return QString::asprintf("%02lld:%02lld:%02lld.%03lld", ms / 3'600'000, ms / 60'000 % 60, ms / 1000 % 60,
                             ms % 1000);
}

/// A cue is markup, and ends at an empty line.
QString plain(const QString& text) {
    return text.simplified().toHtmlEscaped();
}

} // namespace

class VttExporter : public QObject, public Exporter {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID KINELENS_EXPORTER_IID FILE "vtt.json")
    Q_INTERFACES(kinelens::plugin::Exporter)

public:
    QByteArray write(const Content& content) const override {
        QString text = u"WEBVTT\n"_s;
        for (const Interval& interval : std::get<QList<Labels>>(content).first().intervals) {
            // A point event stays long enough to be read.
            const double end = interval.endSeconds + (interval.endSeconds == interval.beginSeconds ? 0.5 : 0);
            text += u"\n%1 --> %2\n"_s.arg(timeOf(interval.beginSeconds), timeOf(end));
            if (!interval.person.isEmpty()) text += plain(interval.person) + u": "_s;
            text += plain(interval.label) + u'\n';
            if (!plain(interval.note).isEmpty()) text += u"<i>%1</i>\n"_s.arg(plain(interval.note));
        }
        return text.toUtf8();
    }
};

#include "vtt.moc"
