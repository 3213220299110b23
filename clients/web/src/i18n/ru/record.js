/** @type {Words} */
export default {
  // Lists of games
  "games.past": "Прошлые партии",
  "games.none": "Вы ещё не закончили ни одной партии.",
  "games.running": "Начатые партии",
  "games.resume": "Доиграть",
  "games.race": "Гонка",
  "games.event": "Турнир",
  "games.practice": "Тренировка",
  "games.struck": "Снято модератором",
  "games.against": "соперники:",
  "games.more": "и ещё {more}",
  "games.place": "{place}-е из {of}",
  "games.tied": "Делите {place}-е из {of}",
  "games.unplaced": "Места пока нет",
  "games.score": "Очки",
  "games.dismiss": "Сдать эту партию",
  "games.dismissAsk": "Сдать эту партию?",
  "games.dismissText": "Она закончится как есть и будет считаться невыигранной.",
  "games.dismissFree": "Она закончится как есть и не будет учтена в ваших результатах.",
  "games.dismissRanked":
    "Это ваша зачётная попытка за день. Она попадёт в таблицу как есть, второй не будет.",
  "games.resign": "Сдаться",
  "error.unavailable.history":
    "Прошлые партии сейчас недоступны. Ничего не потеряно, играть можно.",

  // The record
  "record.title": "Мои результаты",
  "record.streak": { one: "победа подряд", few: "победы подряд", many: "побед подряд" },
  "record.bestStreak": "рекорд побед подряд",
  "record.fastest": "самая быстрая победа",
  "record.kind": "Игра",
  "record.won": "Побед",
  "record.bestTime": "Лучшее время",
  "record.share": "{won} из {played}",
  "record.chart": {
    one: "Ходы в {count} последней победе",
    few: "Ходы в {count} последних победах",
    many: "Ходы в {count} последних победах",
  },
  "record.yours": "Ваши ходы",
  "record.par": "Эталон",
  "record.note":
    "Победа здесь — партия, в которой все карты дома. Тренировки и расклады, брошенные до первого хода, не учитываются.",
};
