// Reads and writes the contents that the examples do not, as words with spaces between.

#include <kinelens/plugin.h>

using namespace kinelens::plugin;

#ifdef LACKS_A_SYMBOL
bool neverDefined();
#else
bool neverDefined() {
    return true;
}
#endif

class PlainPlugin : public QObject, public Importer, public Exporter {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID INTERFACE_ID FILE "declaration.json")
    Q_INTERFACES(kinelens::plugin::Importer kinelens::plugin::Exporter)

public:
    bool recognises(const QByteArray& /*start*/) const override { return neverDefined(); }

    Content read(File& file) const override {
        const QStringList words = file.text().simplified().split(u' ');
        if (words.size() == 3)
            return QList{Labels{.intervals = {{words[0], words[1].toDouble(), words[2].toDouble()}}}};
        Events read{words[0].toInt(), words.value(1).toInt()};
        for (qsizetype at = 2; at + 3 < words.size(); at += 4)
            read.events.push_back(
                {words[at].toLongLong(), words[at + 1].toUShort(), words[at + 2].toUShort(), words[at + 3] == u"1"});
        return read;
    }

    QByteArray write(const Content& content) const override {
        if (const auto* poses = std::get_if<Skeletons>(&content))
            return QString("%1 %2 %3 %4")
                .arg(poses->joints.join(u','))
                .arg(poses->seconds.size())
                .arg(poses->values.back())
                .arg(poses->metresPerUnit)
                .toUtf8();
        const auto& given = std::get<Events>(content);
        QString text = QString("%1 %2").arg(given.width).arg(given.height);
        for (const Event& event : given.events)
            text += QString(" %1 %2 %3 %4").arg(event.microseconds).arg(event.x).arg(event.y).arg(event.on ? 1 : 0);
        return text.toUtf8();
    }
};

#include "plain_plugin.moc"
