<?xml version="1.0" encoding="utf-8"?>
<!-- Invented citations: no study here took place. -->
<PubmedArticleSet>
  <PubmedArticle>
    <MedlineCitation Status="MEDLINE" Owner="NLM">
      <PMID Version="1">990000009</PMID>
      <Article PubModel="Print">
        <Journal>
          <JournalIssue CitedMedium="Print"><PubDate><Year>2023</Year></PubDate></JournalIssue>
          <Title>Journal of Invented Examples</Title>
        </Journal>
        <ArticleTitle>Lithium and nephrogenic diabetes insipidus.</ArticleTitle>
        <Pagination><MedlinePgn>9</MedlinePgn></Pagination>
        <Abstract>
          <AbstractText>Polyuria developed in 15 of 80 patients who took lithium carbonate for bipolar disorder. Nephrogenic diabetes insipidus was confirmed in nine, and improved with amiloride.</AbstractText>
        </Abstract>
        <Language>eng</Language>
        <PublicationTypeList><PublicationType UI="D016428">Journal Article</PublicationType></PublicationTypeList>
      </Article>
      <MedlineJournalInfo><MedlineTA>J Invented Ex</MedlineTA></MedlineJournalInfo>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation Status="MEDLINE" Owner="NLM">
      <PMID Version="1">990000013</PMID>
      <Article PubModel="Print">
        <Journal>
          <JournalIssue CitedMedium="Print"><PubDate><Year>2017</Year></PubDate></JournalIssue>
          <Title>Journal of Invented Examples</Title>
        </Journal>
        <ArticleTitle>Heparin-induced thrombocytopenia after cardiac surgery.</ArticleTitle>
        <Pagination><MedlinePgn>13</MedlinePgn></Pagination>
        <Abstract>
          <AbstractText>Thrombocytopenia followed heparin in 17 of 640 patients. Five had deep vein thrombosis, and one a pulmonary embolism. All recovered on argatroban.</AbstractText>
        </Abstract>
        <Language>eng</Language>
        <PublicationTypeList><PublicationType UI="D016428">Journal Article</PublicationType></PublicationTypeList>
      </Article>
      <MedlineJournalInfo><MedlineTA>J Invented Ex</MedlineTA></MedlineJournalInfo>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation Status="MEDLINE" Owner="NLM">
      <PMID Version="1">990000014</PMID>
      <Article PubModel="Print">
        <Journal>
          <JournalIssue CitedMedium="Print"><PubDate><Year>2018</Year></PubDate></JournalIssue>
          <Title>Journal of Invented Examples</Title>
        </Journal>
        <ArticleTitle>Dexamethasone and hyperglycemia in patients admitted with COVID-19.</ArticleTitle>
        <Pagination><MedlinePgn>14</MedlinePgn></Pagination>
        <Abstract>
          <AbstractText>We studied 415 adults with COVID-19 who needed oxygen. Hyperglycemia was common with dexamethasone, particularly in those with obesity. Remdesivir was associated with transient bradycardia, but not with hypotension.</AbstractText>
        </Abstract>
        <Language>eng</Language>
        <PublicationTypeList><PublicationType UI="D016428">Journal Article</PublicationType></PublicationTypeList>
      </Article>
      <MedlineJournalInfo><MedlineTA>J Invented Ex</MedlineTA></MedlineJournalInfo>
    </MedlineCitation>
  </PubmedArticle>
  <DeleteCitation>
    <PMID Version="1">990000012</PMID>
  </DeleteCitation>
</PubmedArticleSet>
