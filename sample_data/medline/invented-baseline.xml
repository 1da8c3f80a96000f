<?xml version="1.0" encoding="utf-8"?>
<!-- Invented citations: no study here took place. -->
<PubmedArticleSet>
  <PubmedArticle>
    <MedlineCitation Status="MEDLINE" Owner="NLM">
      <PMID Version="1">990000001</PMID>
      <Article PubModel="Print">
        <Journal>
          <JournalIssue CitedMedium="Print"><PubDate><Year>2015</Year></PubDate></JournalIssue>
          <Title>Journal of Invented Examples</Title>
        </Journal>
        <ArticleTitle>Haloperidol-induced catalepsy in rats is reduced by caffeine.</ArticleTitle>
        <Pagination><MedlinePgn>1</MedlinePgn></Pagination>
        <Abstract>
          <AbstractText>Haloperidol (1 mg/kg) produced catalepsy in all 24 rats within an hour. Pretreatment with caffeine or theophylline halved its duration, whereas diazepam had no effect. Striatal dopamine was unchanged. Adenosine antagonists may deserve study in drug-induced parkinsonism.</AbstractText>
        </Abstract>
        <Language>eng</Language>
        <PublicationTypeList><PublicationType UI="D016428">Journal Article</PublicationType></PublicationTypeList>
      </Article>
      <MedlineJournalInfo><MedlineTA>J Invented Ex</MedlineTA></MedlineJournalInfo>
      <MeshHeadingList>
        <MeshHeading><DescriptorName UI="D006220" MajorTopicYN="N">Haloperidol</DescriptorName></MeshHeading>
        <MeshHeading><DescriptorName UI="D002375" MajorTopicYN="N">Catalepsy</DescriptorName></MeshHeading>
      </MeshHeadingList>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation Status="MEDLINE" Owner="NLM">
      <PMID Version="1">990000002</PMID>
      <Article PubModel="Print">
        <Journal>
          <JournalIssue CitedMedium="Print"><PubDate><Year>2016</Year></PubDate></JournalIssue>
          <Title>Journal of Invented Examples</Title>
        </Journal>
        <ArticleTitle>Acute kidney injury after cisplatin in patients with ovarian cancer.</ArticleTitle>
        <Pagination><MedlinePgn>2</MedlinePgn></Pagination>
        <Abstract>
          <AbstractText Label="BACKGROUND">Nephrotoxicity limits the dose of cisplatin.</AbstractText>
          <AbstractText Label="METHODS">We reviewed 212 women with ovarian cancer who received cisplatin and paclitaxel.</AbstractText>
          <AbstractText Label="RESULTS">Acute kidney injury (AKI) occurred in 38 patients. Hypertension and the use of furosemide predicted AKI, and magnesium sulfate appeared protective.</AbstractText>
          <AbstractText Label="CONCLUSIONS">Serum creatinine should be measured before each cycle.</AbstractText>
        </Abstract>
        <Language>eng</Language>
        <PublicationTypeList><PublicationType UI="D016428">Journal Article</PublicationType></PublicationTypeList>
      </Article>
      <MedlineJournalInfo><MedlineTA>J Invented Ex</MedlineTA></MedlineJournalInfo>
      <MeshHeadingList>
        <MeshHeading><DescriptorName UI="D002945" MajorTopicYN="N">Cisplatin</DescriptorName></MeshHeading>
        <MeshHeading><DescriptorName UI="D058186" MajorTopicYN="N">Acute Kidney Injury</DescriptorName></MeshHeading>
      </MeshHeadingList>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation Status="MEDLINE" Owner="NLM">
      <PMID Version="1">990000003</PMID>
      <Article PubModel="Print">
        <Journal>
          <JournalIssue CitedMedium="Print"><PubDate><Year>2017</Year></PubDate></JournalIssue>
          <Title>Journal of Invented Examples</Title>
        </Journal>
        <ArticleTitle><i>N</i>-acetylcysteine limits acetaminophen hepatotoxicity in mice.</ArticleTitle>
        <Pagination><MedlinePgn>3</MedlinePgn></Pagination>
        <Abstract>
          <AbstractText>An overdose of acetaminophen (APAP) depletes glutathione and causes liver failure. Mice given APAP had raised hepatic H<sub>2</sub>O<sub>2</sub> and malondialdehyde, with widespread necrosis. <i>N</i>-acetylcysteine prevented the liver injury when given within two hours, but α-tocopherol did not.</AbstractText>
        </Abstract>
        <Language>eng</Language>
        <PublicationTypeList><PublicationType UI="D016428">Journal Article</PublicationType></PublicationTypeList>
      </Article>
      <MedlineJournalInfo><MedlineTA>J Invented Ex</MedlineTA></MedlineJournalInfo>
      <MeshHeadingList>
        <MeshHeading><DescriptorName UI="D000082" MajorTopicYN="N">Acetaminophen</DescriptorName></MeshHeading>
      </MeshHeadingList>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation Status="MEDLINE" Owner="NLM">
      <PMID Version="1">990000004</PMID>
      <Article PubModel="Print">
        <Journal>
          <JournalIssue CitedMedium="Print"><PubDate><Year>2018</Year></PubDate></JournalIssue>
          <Title>Journal of Invented Examples</Title>
        </Journal>
        <ArticleTitle>Rhabdomyolysis during treatment with simvastatin and clarithromycin.</ArticleTitle>
        <Pagination><MedlinePgn>4</MedlinePgn></Pagination>
        <Abstract>
          <AbstractText>A 71-year-old man taking simvastatin for hypercholesterolemia was given clarithromycin for pneumonia. Nine days later he had myalgia, muscle weakness and acute renal failure. Rhabdomyolysis resolved after both drugs were stopped. He has since tolerated pravastatin.</AbstractText>
        </Abstract>
        <Language>eng</Language>
        <PublicationTypeList><PublicationType UI="D016428">Journal Article</PublicationType></PublicationTypeList>
      </Article>
      <MedlineJournalInfo><MedlineTA>J Invented Ex</MedlineTA></MedlineJournalInfo>
      <MeshHeadingList>
        <MeshHeading><DescriptorName UI="D019821" MajorTopicYN="N">Simvastatin</DescriptorName></MeshHeading>
        <MeshHeading><DescriptorName UI="D012206" MajorTopicYN="N">Rhabdomyolysis</DescriptorName></MeshHeading>
      </MeshHeadingList>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation Status="MEDLINE" Owner="NLM">
      <PMID Version="1">990000005</PMID>
      <Article PubModel="Print">
        <Journal>
          <JournalIssue CitedMedium="Print"><PubDate><Year>2019</Year></PubDate></JournalIssue>
          <Title>Journal of Invented Examples</Title>
        </Journal>
        <ArticleTitle>Metformin and vitamin B<sub>12</sub> deficiency in type 2 diabetes.</ArticleTitle>
        <Pagination><MedlinePgn>5</MedlinePgn></Pagination>
        <Abstract>
          <AbstractText Label="OBJECTIVE">To relate metformin dose to vitamin B<sub>12</sub> deficiency.</AbstractText>
          <AbstractText Label="RESULTS">Of 340 adults with type 2 diabetes mellitus, 41 were deficient. They had higher homocysteine, and more often had anemia or peripheral neuropathy (p &lt; 0.05). Glucose control did not differ.</AbstractText>
        </Abstract>
        <Language>eng</Language>
        <PublicationTypeList><PublicationType UI="D016428">Journal Article</PublicationType></PublicationTypeList>
      </Article>
      <MedlineJournalInfo><MedlineTA>J Invented Ex</MedlineTA></MedlineJournalInfo>
      <MeshHeadingList>
        <MeshHeading><DescriptorName UI="D008687" MajorTopicYN="N">Metformin</DescriptorName></MeshHeading>
      </MeshHeadingList>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation Status="MEDLINE" Owner="NLM">
      <PMID Version="1">990000006</PMID>
      <Article PubModel="Print">
        <Journal>
          <JournalIssue CitedMedium="Print"><PubDate><Year>2020</Year></PubDate></JournalIssue>
          <Title>Journal of Invented Examples</Title>
        </Journal>
        <ArticleTitle>Doxorubicin cardiomyopathy in survivors of breast cancer.</ArticleTitle>
        <Pagination><MedlinePgn>6</MedlinePgn></Pagination>
        <Abstract>
          <AbstractText>Doxorubicin (DOX) can cause heart failure years after treatment. We followed 158 women given DOX and cyclophosphamide for breast cancer. Cardiomyopathy developed in 14, and was rarer among those who had received dexrazoxane or carvedilol.</AbstractText>
        </Abstract>
        <Language>eng</Language>
        <PublicationTypeList><PublicationType UI="D016428">Journal Article</PublicationType></PublicationTypeList>
      </Article>
      <MedlineJournalInfo><MedlineTA>J Invented Ex</MedlineTA></MedlineJournalInfo>
      <MeshHeadingList>
        <MeshHeading><DescriptorName UI="D004317" MajorTopicYN="N">Doxorubicin</DescriptorName></MeshHeading>
      </MeshHeadingList>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation Status="MEDLINE" Owner="NLM">
      <PMID Version="1">990000007</PMID>
      <Article PubModel="Print">
        <Journal>
          <JournalIssue CitedMedium="Print"><PubDate><Year>2021</Year></PubDate></JournalIssue>
          <Title>Journal of Invented Examples</Title>
        </Journal>
        <ArticleTitle>Warfarin or apixaban for atrial fibrillation in the very old.</ArticleTitle>
        <Pagination><MedlinePgn>7</MedlinePgn></Pagination>
        <Abstract>
          <AbstractText>We compared warfarin with apixaban in 890 patients over 85 years of age who had atrial fibrillation. Rates of stroke were similar. Intracranial hemorrhage and gastrointestinal bleeding were more frequent with warfarin, above all when it was combined with aspirin.</AbstractText>
        </Abstract>
        <Language>eng</Language>
        <PublicationTypeList><PublicationType UI="D016428">Journal Article</PublicationType></PublicationTypeList>
      </Article>
      <MedlineJournalInfo><MedlineTA>J Invented Ex</MedlineTA></MedlineJournalInfo>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation Status="MEDLINE" Owner="NLM">
      <PMID Version="1">990000008</PMID>
      <Article PubModel="Print">
        <Journal>
          <JournalIssue CitedMedium="Print"><PubDate><Year>2022</Year></PubDate></JournalIssue>
          <Title>Journal of Invented Examples</Title>
        </Journal>
        <ArticleTitle>Pilocarpine-induced status epilepticus responds to early ketamine.</ArticleTitle>
        <Pagination><MedlinePgn>8</MedlinePgn></Pagination>
        <Abstract>
          <AbstractText>Rats were given lithium chloride and pilocarpine to induce status epilepticus. Ketamine stopped seizures that had resisted midazolam and phenobarbital. Hippocampal glutamate fell, and γ-aminobutyric acid (GABA) rose. Treated animals had less memory impairment a month later.</AbstractText>
        </Abstract>
        <Language>eng</Language>
        <PublicationTypeList><PublicationType UI="D016428">Journal Article</PublicationType></PublicationTypeList>
      </Article>
      <MedlineJournalInfo><MedlineTA>J Invented Ex</MedlineTA></MedlineJournalInfo>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation Status="MEDLINE" Owner="NLM">
      <PMID Version="1">990000009</PMID>
      <Article PubModel="Print">
        <Journal>
          <JournalIssue CitedMedium="Print"><PubDate><Year>2023</Year></PubDate></JournalIssue>
          <Title>Journal of Invented Examples</Title>
        </Journal>
        <ArticleTitle>Lithium and nephrogenic diabetes insipidus: a letter.</ArticleTitle>
        <Pagination><MedlinePgn>9</MedlinePgn></Pagination>
        <Language>eng</Language>
        <PublicationTypeList><PublicationType UI="D016428">Journal Article</PublicationType></PublicationTypeList>
      </Article>
      <MedlineJournalInfo><MedlineTA>J Invented Ex</MedlineTA></MedlineJournalInfo>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation Status="MEDLINE" Owner="NLM">
      <PMID Version="1">990000010</PMID>
      <Article PubModel="Print">
        <Journal>
          <JournalIssue CitedMedium="Print"><PubDate><Year>2024</Year></PubDate></JournalIssue>
          <Title>Journal of Invented Examples</Title>
        </Journal>
        <ArticleTitle>Levodopa-induced dyskinesia in Parkinson's disease.</ArticleTitle>
        <Pagination><MedlinePgn>10</MedlinePgn></Pagination>
        <Abstract>
          <AbstractText>Among 120 patients with Parkinson's disease (PD), dyskinesia appeared after a median of five years of levodopa. Amantadine reduced it in most, at the cost of hallucinations in six. Patients with early-onset PD were at greatest risk.</AbstractText>
        </Abstract>
        <Language>eng</Language>
        <PublicationTypeList><PublicationType UI="D016428">Journal Article</PublicationType></PublicationTypeList>
      </Article>
      <MedlineJournalInfo><MedlineTA>J Invented Ex</MedlineTA></MedlineJournalInfo>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation Status="MEDLINE" Owner="NLM">
      <PMID Version="1">990000011</PMID>
      <Article PubModel="Print">
        <Journal>
          <JournalIssue CitedMedium="Print"><PubDate><Year>2015</Year></PubDate></JournalIssue>
          <Title>Journal of Invented Examples</Title>
        </Journal>
        <ArticleTitle>Amiodarone and thyroid disease in a heart clinic.</ArticleTitle>
        <Pagination><MedlinePgn>11</MedlinePgn></Pagination>
        <Abstract>
          <AbstractText>Amiodarone is rich in iodine. Of 260 patients who took it for ventricular tachycardia, 29 developed hypothyroidism and 11 thyrotoxicosis. The former responded to levothyroxine, and the latter to methimazole with prednisone.</AbstractText>
        </Abstract>
        <Language>eng</Language>
        <PublicationTypeList><PublicationType UI="D016428">Journal Article</PublicationType></PublicationTypeList>
      </Article>
      <MedlineJournalInfo><MedlineTA>J Invented Ex</MedlineTA></MedlineJournalInfo>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation Status="MEDLINE" Owner="NLM">
      <PMID Version="1">990000012</PMID>
      <Article PubModel="Print">
        <Journal>
          <JournalIssue CitedMedium="Print"><PubDate><Year>2016</Year></PubDate></JournalIssue>
          <Title>Journal of Invented Examples</Title>
        </Journal>
        <ArticleTitle>Curcumin in streptozotocin-induced diabetic nephropathy.</ArticleTitle>
        <Pagination><MedlinePgn>12</MedlinePgn></Pagination>
        <Abstract>
          <AbstractText>Diabetes was induced in rats with streptozotocin (STZ). After eight weeks, STZ-treated animals had hyperglycemia, proteinuria and renal fibrosis. Curcumin lowered urea and nitric oxide levels, as did losartan.</AbstractText>
        </Abstract>
        <Language>eng</Language>
        <PublicationTypeList><PublicationType UI="D016428">Journal Article</PublicationType></PublicationTypeList>
      </Article>
      <MedlineJournalInfo><MedlineTA>J Invented Ex</MedlineTA></MedlineJournalInfo>
    </MedlineCitation>
  </PubmedArticle>
</PubmedArticleSet>
