import { describe, expect, it } from "vitest";
import { createRanker } from "../src/index.ts";

const PAGES = {
  zh: "数据库连接池在高峰期耗尽，导致请求超时。",
  zhOther: "前端页面的字体加载太慢，首次渲染被阻塞。",
  ja: "キャッシュの有効期限が切れると、再読み込みが発生します。",
  ko: "데이터베이스 연결이 끊어지면 작업자가 다시 시작됩니다.",
  th: "ระบบจะลองส่งข้อความใหม่เมื่อการเชื่อมต่อล้มเหลว",
  ru: "Писатели ждут снятия блокировки и не теряют разделы страницы.",
  de: "Die Verbindungen werden nach einer Minute geschlossen, wenn der Dienst nicht mehr antwortet.",
  es: "Las configuraciones se cargan cuando el servicio arranca y no se vuelven a leer.",
  fr: "Les connexions sont fermées quand le serveur ne répond pas dans les délais.",
  pt: "As conexões falharam porque o certificado não foi renovado a tempo pela equipe.",
  it: "Le richieste non sono ripetute quando il servizio della coda è fermo.",
  nl: "De berichten worden niet opnieuw verstuurd als het netwerk van de klant uitvalt.",
  en: "Workers die when the queue is locked, and the OS restarts them.",
};
const ranker = createRanker(
  Object.entries(PAGES).map(([id, body], n) => ({ id: `p${n}`, body, language: id })),
);

describe("a page is found first", () => {
  it.each([
    ["zh", "为什么连接池会耗尽"],
    ["zh", "池"],
    ["ja", "キャッシュ期限"],
    ["ja", "ｷｬｯｼｭ"],
    ["ko", "데이터베이스연결"],
    ["ko", "작업자"],
    ["th", "การเชื่อมต่อ"],
    ["ru", "блокировка"],
    ["ru", "блокировок"],
    ["ru", "писатель страниц"],
    ["de", "Verbindung"],
    ["es", "configuración"],
    ["es", "configuracion"],
    ["fr", "fermer"],
    ["fr", "delai"],
    ["pt", "conexão"],
    ["pt", "falhar"],
    ["it", "richiesta"],
    ["nl", "bericht"],
    ["en", "locking workers"],
    ["en", "why do workers die"],
  ])("%s: %s", (language, query) => {
    expect(ranker.search(query)[0]?.document.language).toBe(language);
  });
});

it.each([
  ["키는 금고에 둡니다.", "키를"],
  ["鍵を保存する", "鍵の場所"],
])("a word of one character is found before another particle: %s", (body, query) => {
  expect(createRanker([{ id: "a", body }]).search(query)).toHaveLength(1);
});

it("one shared character does not make a hit", () => {
  expect(ranker.search("水池维修")).toEqual([]);
});
