"""A peer: `python spider.py URL OUT FOLDER`. Scrapy keeps its queue on disk, in FOLDER."""
import json
import sys

from scrapy import Spider
from scrapy.crawler import CrawlerProcess
from scrapy.linkextractors import LinkExtractor

start, out_path, folder = sys.argv[1:]


class WholeSite(Spider):
    name = "whole-site"
    start_urls = [start]
    links = LinkExtractor()

    def parse(self, response):
        text = response.xpath("string(//body)").get()
        out.write(json.dumps({"url": response.url, "fullText": text}) + "\n")
        yield from response.follow_all(self.links.extract_links(response))


with open(out_path, "w", encoding="utf-8") as out:
    settings = {"LOG_LEVEL": "ERROR", "TELNETCONSOLE_ENABLED": False, "JOBDIR": folder}
    process = CrawlerProcess({**settings, "CONCURRENT_REQUESTS_PER_DOMAIN": 8, "DOWNLOAD_DELAY": 0})
    process.crawl(WholeSite)
    process.start()
