#include "widgets/figures/html_report.h"

#include "actions/findings/likeness.h"
#include "core/query/clip_fields.h"
#include "widgets/figures/chart_file.h"
#include "widgets/figures/study_chart.h"

#include <QBuffer>
#include <QPainter>

namespace kinelens {
namespace {

constexpr int framesInLoop = 24;

constexpr auto head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1d2126; max-width: 62em; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 2em; border-bottom: 1px solid #d5d9de }
img { max-width: 100%; height: auto }
details { overflow-x: auto }
summary { cursor: pointer; color: #0072b2 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .15em .7em; text-align: left; border-bottom: 1px solid #e6e8eb }
.number { text-align: right }
figure { display: inline-block; vertical-align: top; width: 240px; margin: 0 1em 1em 0; overflow-wrap: anywhere }
.loop { border: 1px solid #d5d9de; animation: play 3s steps(24, jump-none) infinite }
@keyframes play { to { background-position-x: 100% } }
@media (prefers-reduced-motion) { .loop { animation-play-state: paused } .loop:hover { animation-play-state: running } }
</style>
)"_L1;

QString element(const QString& tag, const QString& text, const QString& attributes = {}) {
    return u"<%1%2>%3</%1>\n"_s.arg(tag, attributes, text.toHtmlEscaped());
}

QString dataUrl(const QString& type, const QByteArray& bytes) {
    return u"data:image/%1;base64,"_s.arg(type) + QLatin1StringView(bytes.toBase64());
}

/// Null if the recording cannot be opened.
QImage framesOf(const Project& project, const Clip& clip) {
    const auto rank = [](const StreamInfo& stream) { return streamKinds().names().indexOf(stream.kind); };
    const auto pictures = attempt([&] {
        const auto stream = project.openStream(std::ranges::min(clip.streams, {}, rank));
        std::vector<qsizetype> frames(framesInLoop);
        for (qsizetype index = 0; index < framesInLoop; ++index)
            frames[index] = index * std::ssize(stream->frameTimes()) / framesInLoop;
        return stream->glimpses({238, 238}, frames);
    });
    if (!pictures || pictures->isEmpty()) return {};
    const QSize size = pictures->first().size();
    QImage strip(size.width() * framesInLoop, size.height(), QImage::Format_RGB32);
    QPainter painter(&strip);
    for (int index = 0; const QImage& picture : *pictures)
        painter.drawImage(size.width() * index++, 0, picture);
    return strip;
}

QList<HtmlReport::Example> examplesOf(const Study& study, const Table& pairs) {
    constexpr qsizetype mostExamples = 6;
    const Likeness likeness(study.results);
    QList<HtmlReport::Example> examples;
    for (const Table::Row& pair : pairs.rows.mid(0, mostExamples)) {
        study.job.stopIfCancelled();
        QList<const Clip*> clips = selectClips(study.catalog, pair.query, &study.results);
        clips.removeIf([](const Clip* clip) { return clip->streams.isEmpty(); });
        if (clips.isEmpty()) continue;
        const Clip* mistake =
            std::ranges::max(clips, {}, [&](const Clip* clip) { return study.results.answer(clip->id)->confidence; });
        const RunResults::Answer& answer = *study.results.answer(mistake->id);
        const ActionClass& predicted = study.results.predictedClass(answer);
        HtmlReport::Example& example = examples.emplaceBack(pair.cells.first().toString());
        example.loops.emplaceBack(
            u"%1, taken for %2 (%3)"_s.arg(mistake->id, predicted.name, percent(answer.confidence)),
            framesOf(study.project, *mistake));
        for (const QString& classId : {mistake->label, predicted.id})
            if (const Clip* near = likeness.nearestCorrect(mistake->id, classId, study.catalog);
                near != nullptr && !near->streams.isEmpty())
                example.loops.emplaceBack(
                    u"%1, the nearest correct %2"_s.arg(near->id, study.catalog.className(classId)),
                    framesOf(study.project, *near));
        example.loops.removeIf([](const HtmlReport::Loop& loop) { return loop.frames.isNull(); });
    }
    return examples;
}

QString htmlOf(const Table& table, bool open) {
    constexpr qsizetype mostRows = 130;
    QString html =
        (open ? u"<details open>"_s : u"<details>"_s) +
        element(u"summary"_s, table.rows.size() > mostRows ? u"The first %1 rows"_s.arg(mostRows) : u"The table"_s) +
        u"<table>"_s;
    for (qsizetype row = -1; row < std::min(mostRows, table.rows.size()); ++row) {
        html += u"<tr>"_s;
        for (qsizetype column = 0; column < table.columns.size(); ++column)
            html += element(row < 0 ? u"th"_s : u"td"_s, row < 0 ? table.columns[column].name : table.text(row, column),
                            table.columns[column].unit == Table::Unit::Text ? QString() : uR"( class="number")"_s);
    }
    return html + u"</table></details>\n"_s;
}

QString htmlOf(const HtmlReport::Example& example) {
    QString html = element(u"h3"_s, example.title);
    for (const auto& [caption, frames] : example.loops) {
        QBuffer file;
        frames.save(&file, "JPEG", 80);
        html += u"<figure>"_s +
                element(u"div"_s, {},
                        uR"x( class="loop" style="width:%1px;height:%2px;background-image:url(%3)")x"_s.arg(
                            QString::number(frames.width() / framesInLoop), QString::number(frames.height()),
                            dataUrl(u"jpeg"_s, file.data()))) +
                element(u"figcaption"_s, caption) + u"</figure>"_s;
    }
    return html;
}

} // namespace

HtmlReport HtmlReport::gather(const Study& study) {
    HtmlReport report{.title = study.run.name(), .evaluation = evaluate(study)};
    report.summary << study.results.record().describe() << u"Test accuracy: "_s + report.evaluation.overall.describe()
                   << report.evaluation.describeRelabelling() << study.results.record().notes;
    if (!study.request.where.isEmpty()) report.summary << u"Only the clips where "_s + study.request.where;
    report.summary.removeAll(QString());
    QStringList names{u"pairs"_s, u"classes"_s, u"confusion"_s, u"slices"_s, u"calibration"_s, u"map"_s};
    if (!study.request.versus.isEmpty()) names << u"compare"_s;
    if (!study.results.record().parts.isEmpty()) names << u"votes"_s;
    for (const QString& name : std::as_const(names)) {
        study.job.report({.stage = u"Writing the report"_s, .done = report.sections.size(), .total = names.size()});
        report.sections.emplaceBack(name, find(name, study));
    }
    report.examples = examplesOf(study, report.sections.first().table);
    return report;
}

QByteArray HtmlReport::toHtml() const {
    QString html = head + element(u"title"_s, title) + element(u"h1"_s, title);
    for (const QString& line : summary)
        html += element(u"p"_s, line);
    for (const auto& [finding, table] : sections) {
        const bool isMap = finding == u"map";
        html += element(u"h2"_s, findings().get(finding).title) + element(u"p"_s, table.note);
        const auto chart = chartOf(finding, table, evaluation);
        if (chart)
            html += uR"(<img alt="%1" width="%2" src="%3">)"_s.arg(
                table.title.toHtmlEscaped(), QString::number(chart->width()),
                dataUrl(isMap ? u"png"_s : u"svg+xml"_s, chartAs(*chart, isMap ? u"png"_s : u"svg"_s)));
        if (!isMap && finding != u"confusion" && !table.rows.isEmpty()) html += htmlOf(table, !chart);
        for (const Example& example : finding == u"pairs" ? examples : QList<Example>())
            html += htmlOf(example);
    }
    return (html + u"</html>\n"_s).toUtf8();
}

} // namespace kinelens
